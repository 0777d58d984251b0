#include "store/event/reference.h"

#include "store/event/bech32.h"
#include "store/event/plain.h"

typedef enum {
  TLV_SPECIAL,
  TLV_RELAY,
  TLV_AUTHOR,
  TLV_KIND,
} TlvType;

enum {
  TLV_HEAD_BYTES = 2,
  /* What is left of the longest entity beside the prefix "nprofile1" and the checksum. */
  MAX_PAYLOAD_BYTES = (REFERENCE_MAX_LENGTH - 9 - 6) * 5 / 8,
  /* Enough of an nsec's 58 characters that no word of a language is taken for one. */
  SECRET_MIN_DIGITS = 16,
};

typedef struct {
  const char *prefix;
  ReferenceType type;
  bool bare; /* 32 bytes, in place of a list of TLVs */
} Entity;

static const Entity entities[] = {
  { "npub", REFERENCE_PROFILE, true },   { "nprofile", REFERENCE_PROFILE, false },
  { "note", REFERENCE_EVENT, true },     { "nevent", REFERENCE_EVENT, false },
  { "naddr", REFERENCE_ADDRESS, false },
};

static Reference *
reference_new (ReferenceType type)
{
  Reference *reference = g_new0 (Reference, 1);
  reference->type = type;
  reference->identifier = (Text){ g_strdup (""), 0 };
  reference->relays = g_new0 (char *, 1);
  return reference;
}

void
reference_free (Reference *reference)
{
  if (reference == NULL)
    return;
  g_free ((char *) reference->identifier.data);
  g_strfreev (reference->relays);
  g_free (reference);
}

static bool
read_bytes32 (Text value, Bytes32 *out)
{
  if (value.length == sizeof *out)
    memcpy (out, value.data, sizeof *out);
  return value.length == sizeof *out;
}

static bool
read_special (Reference *reference, Text value)
{
  if (reference->type == REFERENCE_PROFILE)
    return reference->has_pubkey = read_bytes32 (value, &reference->pubkey);
  if (reference->type == REFERENCE_EVENT)
    return read_bytes32 (value, &reference->id);

  g_free ((char *) reference->identifier.data);
  char *identifier = memcpy (g_malloc0 (value.length + 1), value.data, value.length);
  reference->identifier = (Text){ identifier, value.length };
  for (size_t i = 0; i < value.length; i += strlen (identifier + i) + 1)
    if (!g_utf8_validate (identifier + i, -1, NULL))
      return false;
  return true;
}

static bool
read_kind (Text value, uint16_t *out)
{
  uint32_t kind;
  if (value.length != sizeof kind)
    return false;
  memcpy (&kind, value.data, sizeof kind);
  *out = (uint16_t) GUINT32_FROM_BE (kind);
  return GUINT32_FROM_BE (kind) <= UINT16_MAX;
}

/* The first good value of each type counts. Unknown types and unusable hints are skipped. */
static bool
read_tlvs (Reference *reference, const uint8_t *at, const uint8_t *end)
{
  g_autoptr (GStrvBuilder) relays = g_strv_builder_new ();
  bool has_special = false;

  while (at < end) {
    if (end - at < TLV_HEAD_BYTES || end - at - TLV_HEAD_BYTES < at[1])
      return false;
    uint8_t type = at[0];
    Text value = { (const char *) at + TLV_HEAD_BYTES, at[1] };
    at += TLV_HEAD_BYTES + value.length;

    if (type == TLV_SPECIAL && !has_special) {
      has_special = read_special (reference, value);
    } else if (type == TLV_RELAY && value.length > 0 &&
               g_utf8_validate_len (value.data, value.length, NULL)) {
      g_autofree char *relay = g_strndup (value.data, value.length);
      g_strv_builder_add (relays, relay);
    } else if (type == TLV_AUTHOR && !reference->has_pubkey) {
      reference->has_pubkey = read_bytes32 (value, &reference->pubkey);
    } else if (type == TLV_KIND && !reference->has_kind) {
      reference->has_kind = read_kind (value, &reference->kind);
    }
  }

  g_strfreev (reference->relays);
  reference->relays = g_strv_builder_end (relays);
  return has_special &&
         (reference->type != REFERENCE_ADDRESS || (reference->has_pubkey && reference->has_kind));
}

bool
reference_fail_secret (GError **error)
{
  return roost_fail (error, ROOST_ERROR_DENIED,
                     "that is a secret key (nsec), which Roost never needs: give the npub");
}

static const Entity *
find_entity (Text text, GError **error)
{
  for (size_t i = 0; i < G_N_ELEMENTS (entities); i++) {
    size_t length = strlen (entities[i].prefix);
    if (text.length > length && plain_has_prefix (text, entities[i].prefix) &&
        text.data[length] == '1')
      return &entities[i];
  }
  if (plain_has_prefix (text, "nsec1") || plain_has_prefix (text, "ncryptsec1"))
    reference_fail_secret (error);
  else
    roost_set_error (error, ROOST_ERROR_INVALID,
                     "expected 64 hex digits, or an npub, nprofile, note, nevent or naddr");
  return NULL;
}

bool
reference_is_code (Text text)
{
  return plain_has_prefix (text, REFERENCE_SCHEME) || plain_has_prefix (text, "nsec1") ||
         find_entity (text, NULL) != NULL;
}

static bool
read_entity (Reference *reference, const Entity *entity, Text text, GError **error)
{
  uint8_t payload[REFERENCE_MAX_LENGTH];
  size_t length;
  if (text.length > REFERENCE_MAX_LENGTH)
    return roost_fail (error, ROOST_ERROR_LIMIT, "it is longer than the limit of %d characters",
                       REFERENCE_MAX_LENGTH);
  if (!bech32_decode (text, strlen (entity->prefix), payload, &length, error))
    return false;
  bool whole = entity->bare ? read_special (reference, (Text){ (const char *) payload, length })
                            : read_tlvs (reference, payload, payload + length);
  return whole || roost_fail (error, ROOST_ERROR_INVALID, "a part of it is missing or malformed");
}

Reference *
reference_decode (Text text, GError **error)
{
  const size_t scheme = strlen (REFERENCE_SCHEME);
  if (plain_has_prefix (text, REFERENCE_SCHEME))
    text = (Text){ text.data + scheme, text.length - scheme };
  const Entity *entity = find_entity (text, error);
  if (entity == NULL)
    return NULL;

  g_autoptr (Reference) reference = reference_new (entity->type);
  if (read_entity (reference, entity, text, error))
    return g_steal_pointer (&reference);
  g_prefix_error (error, "not a valid %s: ", entity->prefix);
  return NULL;
}

Reference *
reference_parse (const char *text, ReferenceType hex_type, GError **error)
{
  g_return_val_if_fail (hex_type != REFERENCE_ADDRESS, NULL);
  if (reference_holds_secret (text)) {
    reference_fail_secret (error);
    return NULL;
  }

  g_autofree char *plain = g_strstrip (g_ascii_strdown (text, -1));
  Bytes32 value;
  if (!bytes32_from_hex (plain, strlen (plain), &value))
    return reference_decode (text_of (plain), error);
  Reference *reference = reference_new (hex_type);
  read_special (reference, (Text){ (const char *) value.bytes, sizeof value.bytes });
  return reference;
}

bool
reference_parse_pubkey (const char *text, Pubkey *out, GError **error)
{
  g_autoptr (Reference) reference = reference_parse (text, REFERENCE_PROFILE, error);
  if (reference == NULL)
    return false;
  if (reference->type != REFERENCE_PROFILE)
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "that names an event; a person is an npub, an nprofile or hex");
  *out = reference->pubkey;
  return true;
}

bool
reference_parse_id (const char *text, EventId *out, GError **error)
{
  g_autoptr (Reference) reference = reference_parse (text, REFERENCE_EVENT, error);
  if (reference == NULL)
    return false;
  if (reference->type != REFERENCE_EVENT)
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "that names %s; an event id is a note, an nevent or hex",
                       reference->type == REFERENCE_PROFILE ? "a person" : "an address");
  *out = reference->id;
  return true;
}

bool
reference_holds_secret (const char *text)
{
  /* Its letters occur by chance inside long entities, so only a word's start counts. */
  for (const char *at = text; (at = strcasestr (at, "nsec1")) != NULL; at++) {
    if (at > text && g_ascii_isalnum (at[-1]) && !(at == text + 2 && text[0] == '-'))
      continue;
    size_t digits = 0;
    while (digits < SECRET_MIN_DIGITS && g_ascii_isalnum (at[strlen ("nsec1") + digits]))
      digits++;
    if (digits == SECRET_MIN_DIGITS)
      return true;
  }
  return false;
}

static bool
append_tlv (GByteArray *payload, TlvType type, const void *value, size_t length)
{
  if (length > UINT8_MAX || payload->len + TLV_HEAD_BYTES + length > MAX_PAYLOAD_BYTES)
    return false;
  g_byte_array_append (payload, (uint8_t[]){ type, length }, TLV_HEAD_BYTES);
  if (length > 0)
    g_byte_array_append (payload, value, length);
  return true;
}

char *
reference_encode (const Reference *reference)
{
  bool has_relays = reference->relays != NULL && reference->relays[0] != NULL;
  bool is_address = reference->type == REFERENCE_ADDRESS;
  bool is_profile = reference->type == REFERENCE_PROFILE;
  if (is_profile && !has_relays)
    return reference_encode_npub (&reference->pubkey);
  if (!is_address && !has_relays && !reference->has_pubkey && !reference->has_kind)
    return reference_encode_note (&reference->id);

  g_autoptr (GByteArray) payload = g_byte_array_new ();
  const Bytes32 *subject = is_profile ? &reference->pubkey : &reference->id;
  Text special = is_address ? reference->identifier
                            : (Text){ (const char *) subject->bytes, sizeof subject->bytes };
  if (!append_tlv (payload, TLV_SPECIAL, special.data, special.length))
    return NULL;
  if (is_address || (!is_profile && reference->has_pubkey))
    append_tlv (payload, TLV_AUTHOR, &reference->pubkey, sizeof reference->pubkey);
  if (is_address || (!is_profile && reference->has_kind))
    append_tlv (payload, TLV_KIND, &(uint32_t){ GUINT32_TO_BE (reference->kind) }, 4);
  for (char **relay = reference->relays; has_relays && *relay != NULL; relay++)
    append_tlv (payload, TLV_RELAY, *relay, strlen (*relay));

  const char *prefix = is_address ? "naddr" : is_profile ? "nprofile" : "nevent";
  return bech32_encode (prefix, payload->data, payload->len);
}

char *
reference_encode_npub (const Pubkey *pubkey)
{
  return bech32_encode ("npub", pubkey->bytes, sizeof pubkey->bytes);
}

char *
reference_encode_note (const EventId *id)
{
  return bech32_encode ("note", id->bytes, sizeof id->bytes);
}
