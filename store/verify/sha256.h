/* SHA-256. Any thread. */
#pragma once

#include "store/event/bytes32.h"

Bytes32 sha256 (const void *data, size_t length);
