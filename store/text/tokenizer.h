/* Splits a note's text into plain text, links, media, hashtags, references and custom emoji.
 *
 * The tokens cover the text without gap or overlap and never split a character. Time is linear in
 * the text and the tags, whatever they hold. One thread at a time. */
#pragma once

#include "store/text/media.h"
#include "store/text/pointer.h"

typedef enum {
  TOKEN_TEXT,
  TOKEN_LINK,      /* http or https */
  TOKEN_MEDIA,     /* a link to an image, a video or a sound */
  TOKEN_HASHTAG,   /* #word */
  TOKEN_REFERENCE, /* a NIP-19 code, with or without `nostr:` or `@`, or the older #[n] */
  TOKEN_EMOJI,     /* a :shortcode: that an `emoji` tag gives an http or https image (NIP-30) */
} TokenType;

typedef struct {
  TokenType type;
  Text source;     /* the token as written: a slice of the text */
  Text value;      /* the URL of a link, of media or of an emoji; a hashtag without its # */
  Media media;     /* TOKEN_MEDIA */
  Pointer pointer; /* TOKEN_REFERENCE; valid until the next token, see pointer_copy() */
} Token;

typedef struct Tokenizer Tokenizer;

/* @text is valid UTF-8: an event's content, say, or a profile's "about". @event lends its tags, and
 * may be NULL. Both must outlive the tokenizer and its tokens. */
Tokenizer *tokenizer_new (Text text, const Event *event);
void tokenizer_free (Tokenizer *tokenizer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Tokenizer, tokenizer_free)

/* False at the end of the text. */
bool tokenizer_next (Tokenizer *tokenizer, Token *out);
