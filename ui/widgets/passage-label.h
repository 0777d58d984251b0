/* Shows a Passage, with its links, its custom emoji, and the matches of a search. */
#pragma once

#include <adwaita.h>

#include "store/filter/filter.h"
#include "ui/model/library.h"
#include "ui/text/passage.h"

#define ROOST_TYPE_PASSAGE_LABEL (roost_passage_label_get_type ())
G_DECLARE_FINAL_TYPE (RoostPassageLabel, roost_passage_label, ROOST, PASSAGE_LABEL, AdwBin)

/* A NULL @passage hides the label. @terms may be NULL. */
void roost_passage_label_show (RoostPassageLabel *self, RoostLibrary *library,
                               const Passage *passage, const Pubkey *author,
                               const SearchTerms *terms);

void roost_passage_label_set_selectable (RoostPassageLabel *self);

/* Without markup. */
const char *roost_passage_label_get_text (RoostPassageLabel *self);

/* Attributes that mark where @terms, which may be NULL, occur in @text. */
PangoAttrList *highlight_matches (const SearchTerms *terms, const char *text);
