#include "store/verify/sign.h"

#include <secp256k1_schnorrsig.h>

#include "store/verify/entropy.h"
#include "store/verify/sha256.h"

struct SigningKey {
  secp256k1_context *context;
  secp256k1_keypair pair;
  Pubkey pubkey;
};

static SigningKey *
signing_key_new (Bytes32 secret)
{
  SigningKey *key = g_new (SigningKey, 1);
  secp256k1_xonly_pubkey pubkey;

  key->context = secp256k1_context_create (SECP256K1_CONTEXT_NONE);
  /* One secret in 2^128 is out of range. */
  while (!secp256k1_keypair_create (key->context, &key->pair, secret.bytes))
    secret = sha256 (&secret, sizeof secret);
  if (!secp256k1_keypair_xonly_pub (key->context, &pubkey, NULL, &key->pair))
    g_assert_not_reached ();
  secp256k1_xonly_pubkey_serialize (key->context, key->pubkey.bytes, &pubkey);
  return key;
}

SigningKey *
signing_key_new_from_seed (const char *seed)
{
  return signing_key_new (sha256 (seed, strlen (seed)));
}

SigningKey *
signing_key_new_random (GError **error)
{
  Bytes32 secret;

  return entropy_fill (&secret, sizeof secret, error) ? signing_key_new (secret) : NULL;
}

void
signing_key_free (SigningKey *key)
{
  if (key == NULL)
    return;
  secp256k1_context_destroy (key->context);
  explicit_bzero (key, sizeof *key);
  g_free (key);
}

const Pubkey *
signing_key_get_pubkey (const SigningKey *key)
{
  return &key->pubkey;
}

void
event_set_author (Event *event, const Pubkey *author)
{
  event->pubkey = *author;
  event->id = event_compute_id (event);
}

const VerifiedEvent *
event_sign (Event *event, const SigningKey *key)
{
  event_set_author (event, &key->pubkey);
  if (!secp256k1_schnorrsig_sign32 (key->context, event->sig, event->id.bytes, &key->pair, NULL))
    g_assert_not_reached ();
  return (const VerifiedEvent *) event;
}
