/* What orders and trades say of themselves, which the library's broker also reads as it fills. */
#pragma once

#include "execute/runtime/engine/account.h"

bool fields_install(void);
