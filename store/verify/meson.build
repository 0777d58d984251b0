store_sources += files(
  'entropy.c',
  'point-sum.c',
  'schnorr.c',
  'sha256.c',
  'sign.c',
  'verify.c',
)
