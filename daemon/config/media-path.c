#include "daemon/config/media-path.h"

#include <glib.h>

#include "store/verify/sha256.h"

char *
media_path (const char *folder, const char *url)
{
  Bytes32 hash = sha256 (url, strlen (url));
  return g_build_filename (folder, bytes32_to_hex (&hash).text, NULL);
}
