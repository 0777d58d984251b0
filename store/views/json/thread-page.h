/* A thread as pages of JSON. Only for this folder. */
#pragma once

#include "store/views/json/view-call.h"

/* Lists one page of the thread around @focus. */
bool thread_page_list (ViewCall *call, const Pointer *focus, GError **error);
