#include "daemon/ingest/memory.h"

#include <malloc.h>

void
memory_configure (void)
{
#ifdef __GLIBC__
  /* Left to itself, glibc keeps up to 64 MB at the top of each thread's heap, out of the reach of
   * malloc_trim(). Fixing that limit also fixes the size from which blocks are mapped afresh. */
  mallopt (M_TRIM_THRESHOLD, 1 << 20);
  mallopt (M_MMAP_THRESHOLD, 32 << 20);
#endif
}

void
memory_give_back (void)
{
#ifdef __GLIBC__
  malloc_trim (0);
#endif
}
