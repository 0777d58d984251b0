#include "store/verify/entropy.h"

#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

bool
entropy_fill (void *buffer, size_t length, GError **error)
{
  for (size_t filled = 0; filled < length;) {
    ssize_t got = TEMP_FAILURE_RETRY (getrandom ((char *) buffer + filled, length - filled, 0));
    if (got < 0)
      return roost_fail_errno (error, errno, "cannot get random bytes");
    filled += got;
  }
  return true;
}
