/* Writes a note's tokens as people read them: mentions as names, links without their clutter.
 * Any thread. */
#pragma once

#include "store/store.h"
#include "store/text/tokenizer.h"
#include "ui/text/passage.h"

void prose_append_token (PassageWriter *writer, Snapshot *snapshot, const Token *token);

/* All of @text. @event lends its tags, and may be NULL. */
void prose_append (PassageWriter *writer, Snapshot *snapshot, Text text, const Event *event);

/* What to call @person inside a sentence, whose direction the name then cannot change. */
char *prose_name (Snapshot *snapshot, const Pubkey *person);
