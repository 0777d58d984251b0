/* Random bytes that nobody can predict. Any thread. */
#pragma once

#include "store/error.h"

/* Fresh from the kernel's generator. */
bool entropy_fill (void *buffer, size_t length, GError **error);
