/* A thread as pages of JSON. Only for this folder. */
#pragma once

#include "store/views/view-call.h"

/* Lists one page of the thread around @focus. */
bool thread_page_list (ViewCall *call, const Pointer *focus, GError **error);
