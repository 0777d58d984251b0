/* The limits that Roost states to its users. Input past one is refused with ROOST_ERROR_LIMIT. */
#pragma once

enum {
  LIMIT_EVENT_BYTES = 1 << 20, /* as JSON */
  LIMIT_MESSAGE_BYTES = 4 << 20,
  LIMIT_FILTER_VALUES = 20000,
  LIMIT_REQUEST_FILTERS = 64,
  LIMIT_SUBSCRIPTIONS = 256, /* on one connection */
  LIMIT_SUBSCRIPTION_ID_CHARACTERS = 64,
  LIMIT_FUTURE_SECONDS = 15 * 60,
};
