#include "store/error.h"

#include <errno.h>

G_DEFINE_QUARK (roost - error, roost_error)

bool
roost_error_is_damage (const GError *error)
{
  return g_error_matches (error, ROOST_ERROR, ROOST_ERROR_BAD_INDEX) ||
         g_error_matches (error, ROOST_ERROR, ROOST_ERROR_CORRUPT);
}

void
roost_set_error (GError **error, RoostError code, const char *format, ...)
{
  if (error == NULL)
    return;

  va_list arguments;
  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (ROOST_ERROR, (int) code, format, arguments));
  va_end (arguments);
}

void
roost_set_errno (GError **error, int errnum, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *action = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  RoostError code = errnum == ENOSPC || errnum == EDQUOT ? ROOST_ERROR_NO_SPACE : ROOST_ERROR_IO;
  roost_set_error (error, code, "%s: %s", action, g_strerror (errnum));
}
