#include "daemon/ingest/recent-ids.h"

#include <errno.h>
#include <glib.h>
#include <stdatomic.h>
#include <sys/mman.h>

#define SLOTS (1 << 20)

/* An id's last bytes choose its slot, which holds 48 other bits of it above 16 of a batch number.
 */
struct RecentIds {
  _Atomic uint64_t slots[SLOTS];
};

RecentIds *
recent_ids_new (void)
{
  RecentIds *ids =
      mmap (NULL, sizeof *ids, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (ids == MAP_FAILED)
    g_error ("cannot allocate memory: %s", g_strerror (errno));
  return ids;
}

void
recent_ids_free (RecentIds *ids)
{
  munmap (ids, sizeof *ids);
}

bool
recent_ids_check (RecentIds *ids, const EventId *id, uint32_t batch)
{
  _Atomic uint64_t *slot = &ids->slots[bytes32_hint (id) % SLOTS];
  uint64_t held = atomic_load_explicit (slot, memory_order_relaxed);
  uint64_t bits;

  memcpy (&bits, id->bytes + 16, sizeof bits);
  if (held >> 16 == bits >> 16 && (uint16_t) (batch - held) <= INT16_MAX)
    return true;
  atomic_store_explicit (slot, bits >> 16 << 16 | (uint16_t) batch, memory_order_relaxed);
  return false;
}

void
recent_ids_clear (RecentIds *ids)
{
  madvise (ids, sizeof *ids, MADV_DONTNEED);
}
