#include "daemon/client/current-viewer.h"

#include "daemon/client/client.h"

Viewer *
current_viewer_load (const Paths *paths, const Settings *settings, State *state, Snapshot *snapshot,
                     GError **error)
{
  g_autoptr (Client) daemon = client_connect (paths, NULL);
  ViewerSettings own = { 0 };
  if (settings != NULL && daemon == NULL)
    own = (ViewerSettings){ settings->account, (const Pubkey *) settings->follows->data,
                            settings->follows->len };
  return viewer_load (state, snapshot, &own, error);
}
