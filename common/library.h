/* A shared library that is loaded when it is first needed. Some take longer to load than a small
 * frame does to draw, and most processes have no use for them. */
#pragma once

#include <stddef.h>

#define TP_LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define TP_LIBRARY_NAME(name) #name,
#define TP_LIBRARY_NAMES(list) ((const char *const[]){list(TP_LIBRARY_NAME) NULL})
#define TP_QUOTED(word) #word
/* The text of a macro that the build defines. */
#define TP_SONAME(macro) TP_QUOTED(macro)

/* Fills a struct of TP_LIBRARY_MEMBERs from the TP_LIBRARY_NAMES of one list. A library
 * that is missing ends the process, as it would have done at its start. */
void tp_library_load(const char *soname, const char *const *names, void *functions);
