/* Tries each part of rbi for real. No network is used. The caller frees the JSON that it gets. */
#pragma once

#include "base/json.h"

/* Returns {"ok": BOOL, "checks": [{"name", "status": "ok|warning|failed", "message"}...]}. */
json_t *doctor_examine(void);
