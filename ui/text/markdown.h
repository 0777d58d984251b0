/* An article's Markdown (NIP-23) as passages. HTML in it stays text. Any thread. */
#pragma once

#include "store/store.h"
#include "ui/text/passage.h"

void markdown_append (PassageWriter *writer, Snapshot *snapshot, Text markdown);
