/* Reading small records of other versions than ours. */
#include "store/log/codec.h"

/* Version 1 kept seconds in 32 bits and had no weight. */
typedef struct {
  int64_t milliseconds;
  uint32_t weight;
} Sample;

static void
transfer_sample (Codec *codec, void *value)
{
  Sample *sample = value;
  if (codec->version >= 2) {
    codec_field (codec, sample->milliseconds);
    codec_field (codec, sample->weight);
  } else {
    uint32_t seconds = 0;
    codec_field (codec, seconds);
    *sample = (Sample){ (int64_t) seconds * 1000, 1 };
  }
}

static const SmallRecordType sample_record = { RECORD_MARK, 2, transfer_sample };

static void
test_older_version_is_upgraded (void)
{
  static const uint8_t version_1[] = { 16, 0, 0, 0, 0, 0, 0, 0, 3, 0, 1, 0, 7, 0, 0, 0 };
  Sample old, again;
  g_assert_true (small_record_read (&sample_record, version_1, sizeof version_1, &old, NULL));
  g_assert_cmpint (old.milliseconds, ==, 7000);
  g_assert_cmpuint (old.weight, ==, 1);

  SmallRecord written = small_record_write (&sample_record, &old);
  g_assert_cmpuint (written.head.version, ==, 2);
  g_assert_true (small_record_read (&sample_record, &written, written.head.size, &again, NULL));
  g_assert_cmpint (again.milliseconds, ==, 7000);
  g_assert_cmpuint (again.weight, ==, 1);
}

static void
test_newer_version_is_refused (void)
{
  Sample sample = { 1, 2 };
  SmallRecord record = small_record_write (&sample_record, &sample);
  record.head.version = 3;

  g_autoptr (GError) error = NULL;
  g_assert_false (small_record_read (&sample_record, &record, record.head.size, &sample, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_UNSUPPORTED);
}

static void
test_short_record_is_damage (void)
{
  Sample sample = { 1, 2 };
  SmallRecord record = small_record_write (&sample_record, &sample);
  for (size_t size = 1; size < record.head.size; size++) {
    g_autofree void *start = g_memdup2 (&record, size);
    g_autoptr (GError) error = NULL;
    g_assert_false (small_record_read (&sample_record, start, size, &sample, &error));
    g_assert_error (error, ROOST_ERROR, ROOST_ERROR_CORRUPT);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/small-records/older-version-is-upgraded", test_older_version_is_upgraded);
  g_test_add_func ("/small-records/newer-version-is-refused", test_newer_version_is_refused);
  g_test_add_func ("/small-records/short-record-is-damage", test_short_record_is_damage);
  return g_test_run ();
}
