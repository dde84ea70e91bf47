/* Whose schedule is ticked next. Accounts take turns, so that a few with many schedules cannot keep
 * the others waiting. It has no lock of its own. */
#pragma once

#include "base/json.h"

typedef struct Rota Rota;

/* An account may have `most_each` ticks under way. Free with rota_free(). */
Rota *rota_new(int most_each);
void rota_free(Rota *rota);

/* `due` is as from tick_list(). Of those that may start, returns the first of the account that was
 * served longest ago, borrowed; or NULL. It is under way until rota_release(). */
json_t *rota_take(Rota *rota, const json_t *due);
void rota_release(Rota *rota, const json_t *listed);
