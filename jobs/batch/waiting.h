/* The runs that await a decision, whether a batch made them or not. */
#pragma once

#include "base/error.h"

/* Returns them as entries, oldest first, without the declined and those of the service's accounts.
 * Free with g_ptr_array_unref(). */
GPtrArray *waiting_find(GError **error);
