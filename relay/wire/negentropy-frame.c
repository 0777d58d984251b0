#include "relay/wire/negentropy-frame-private.h"

size_t
varint_encode (uint64_t value, uint8_t out[VARINT_MAX_BYTES])
{
  size_t length = 1;
  for (uint64_t rest = value >> 7; rest != 0; rest >>= 7)
    length++;
  for (size_t i = length; i-- > 0; value >>= 7)
    out[i] = (uint8_t) ((value & 0x7f) | (i + 1 < length ? 0x80 : 0));
  return length;
}

static bool
read_varint (FrameReader *reader, uint64_t *out)
{
  *out = 0;
  while (frame_reader_has_more (reader) && *out <= UINT64_MAX >> 7) {
    uint8_t digit = *reader->next++;
    *out = *out << 7 | (digit & 0x7f);
    if ((digit & 0x80) == 0)
      return true;
  }
  return false;
}

/* NULL unless @count elements of @size bytes are left. */
static const void *
read_array (FrameReader *reader, uint64_t count, size_t size)
{
  const uint8_t *start = reader->next;
  if (count > (size_t) (reader->end - start) / size)
    return NULL;
  reader->next += count * size;
  return start;
}

static bool
read_bound (FrameReader *reader, NegentropyItem *out)
{
  uint64_t encoded;
  uint64_t length;
  if (!read_varint (reader, &encoded) || !read_varint (reader, &length) || length > sizeof out->id)
    return false;

  *out = (NegentropyItem){ .timestamp = NEGENTROPY_INFINITY };
  if (encoded != 0 &&
      __builtin_add_overflow (reader->lower.timestamp, encoded - 1, &out->timestamp))
    return false;

  const uint8_t *prefix = read_array (reader, length, 1);
  if (prefix == NULL)
    return false;
  memcpy (&out->id, prefix, length);
  return negentropy_item_compare (&reader->lower, out) <= 0;
}

static bool
read_payload (FrameReader *reader, Range *out)
{
  uint64_t mode;
  if (!read_varint (reader, &mode) || mode > RANGE_ID_LIST)
    return false;

  out->mode = (RangeMode) mode;
  if (mode == RANGE_FINGERPRINT) {
    out->fingerprint = read_array (reader, 1, sizeof (Fingerprint));
    return out->fingerprint != NULL;
  }
  if (mode == RANGE_ID_LIST) {
    uint64_t count;
    if (!read_varint (reader, &count))
      return false;
    out->ids = read_array (reader, count, sizeof (EventId));
    out->id_count = count;
    return out->ids != NULL;
  }
  return true;
}

bool
frame_reader_init (FrameReader *reader, GBytes *frame, GError **error)
{
  size_t size;
  const uint8_t *bytes = g_bytes_get_data (frame, &size);
  if (size == 0 || bytes[0] >> 4 != NEGENTROPY_VERSION >> 4)
    return roost_fail (error, ROOST_ERROR_INVALID, "not a negentropy message");
  if (bytes[0] != NEGENTROPY_VERSION)
    return roost_fail (error, ROOST_ERROR_UNSUPPORTED, "negentropy version %d is not supported",
                       bytes[0] & 0xf);

  *reader = (FrameReader){ .next = bytes + 1, .end = bytes + size };
  return true;
}

bool
frame_reader_next (FrameReader *reader, Range *out, GError **error)
{
  if (!read_bound (reader, &out->upper) || !read_payload (reader, out))
    return roost_fail (error, ROOST_ERROR_INVALID, "a negentropy range is malformed");
  reader->lower = out->upper;
  return true;
}

void
frame_writer_init (FrameWriter *writer)
{
  static const uint8_t version = NEGENTROPY_VERSION;
  *writer = (FrameWriter){ .bytes = g_byte_array_append (g_byte_array_new (), &version, 1) };
}

void
frame_writer_clear (FrameWriter *writer)
{
  g_clear_pointer (&writer->bytes, g_byte_array_unref);
}

static void
write_varint (FrameWriter *writer, uint64_t value)
{
  uint8_t digits[VARINT_MAX_BYTES];
  g_byte_array_append (writer->bytes, digits, (unsigned) varint_encode (value, digits));
}

static void
write_head (FrameWriter *writer, const NegentropyItem *upper, RangeMode mode)
{
  bool is_infinite = upper->timestamp == NEGENTROPY_INFINITY;
  write_varint (writer, is_infinite ? 0 : upper->timestamp - writer->timestamp + 1);
  writer->timestamp = upper->timestamp;

  unsigned length = is_infinite ? 0 : sizeof upper->id;
  while (length > 0 && upper->id.bytes[length - 1] == 0)
    length--;
  write_varint (writer, length);
  g_byte_array_append (writer->bytes, upper->id.bytes, length);
  write_varint (writer, mode);
}

static void
begin_range (FrameWriter *writer, const NegentropyItem *upper, RangeMode mode)
{
  if (writer->is_skipping)
    write_head (writer, &writer->skip_until, RANGE_SKIP);
  writer->is_skipping = false;
  write_head (writer, upper, mode);
}

void
frame_writer_skip (FrameWriter *writer, const NegentropyItem *upper)
{
  writer->is_skipping = true;
  writer->skip_until = *upper;
}

void
frame_writer_fingerprint (FrameWriter *writer, const NegentropyItem *upper, Fingerprint fingerprint)
{
  begin_range (writer, upper, RANGE_FINGERPRINT);
  g_byte_array_append (writer->bytes, fingerprint.bytes, sizeof fingerprint);
}

void
frame_writer_id_list (FrameWriter *writer, const NegentropyItem *upper, const NegentropyItem *items,
                      size_t count)
{
  begin_range (writer, upper, RANGE_ID_LIST);
  write_varint (writer, count);
  for (size_t i = 0; i < count; i++)
    g_byte_array_append (writer->bytes, items[i].id.bytes, sizeof (EventId));
}

GBytes *
frame_writer_finish (FrameWriter *writer)
{
  return g_byte_array_free_to_bytes (g_steal_pointer (&writer->bytes));
}
