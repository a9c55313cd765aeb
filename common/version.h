/* The release of tidepool. Stored formats and the shader interface have versions of their own. */
#pragma once

#define TP_VERSION "0.2.0"
