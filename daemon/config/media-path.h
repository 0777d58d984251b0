/* Where the cached copy of an image lies, so that the reader finds it with roostd stopped. */
#pragma once

/* A file directly in @folder, named by a hash of @url as it was written. It need not exist. */
char *media_path (const char *folder, const char *url);
