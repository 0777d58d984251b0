/* Making malloc() return what a busy spell took. Both concern the whole process, and do nothing
 * with a C library other than glibc. */
#pragma once

void memory_configure (void);
void memory_give_back (void);
