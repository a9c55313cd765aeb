/* cglm's builders of matrices. They are half of its code, so only their users include them. */
#pragma once

#include <cglm/struct.h>

#include "common/math.h"
