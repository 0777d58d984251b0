#include <glib/gi18n.h>
#include <locale.h>

#include "ui/app/application.h"

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_application_name (_ ("Roost"));

  g_autoptr (RoostApplication) application = roost_application_new ();
  int status = g_application_run (G_APPLICATION (application), argc, argv);
  return roost_application_has_failed (application) ? EXIT_FAILURE : status;
}
