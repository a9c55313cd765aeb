#include "renderer/materials/language/token.h"

#include <ctype.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct scanner {
    const char *at;
    const char *line_start;
    struct tp_token next;
};

void tp_reader_finish(struct tp_reader *reader)
{
    tp_tree_forget(reader->words);
    tp_arena_finish(&reader->arena);
}

void tp_give_up(struct tp_reader *reader, const struct tp_token *at)
{
    tp_error_prefix(reader->error, "%s:%d", at->file, at->line);
    reader->error->line = at->line;
    reader->error->column = at->column;
    longjmp(reader->escape, 1);
}

void tp_refuse(struct tp_reader *reader, const struct tp_token *at, const char *format, ...)
{
    char detail[sizeof(reader->error->detail)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof(detail), format, arguments);
    va_end(arguments);
    tp_error_set(reader->error, TP_FAULT_INPUT, "%s", detail);
    tp_give_up(reader, at);
}

void tp_refuse_stray(struct tp_reader *reader, const struct tp_token *stray)
{
    enum {
        NON_BREAKING_SPACE = 0xa0
    };
    const struct tp_word *word = stray->word;
    unsigned code = (unsigned char)word->text[0];
    if (tp_utf8_span((struct tp_bytes){word->text, word->length}) < word->length)
        tp_refuse(reader, stray, "the byte 0x%02X is not UTF-8; save the file as that", code);
    if (word->length > 1)
        code &= 0x7fU >> word->length;
    for (size_t i = 1; i < word->length; i++)
        code = code << 6 | ((unsigned char)word->text[i] & 0x3fU);
    if (code == NON_BREAKING_SPACE)
        tp_refuse(reader, stray,
                  "a non-breaking space (U+00A0), as web pages paste; type a plain space");
    tp_refuse(reader, stray, "the character \"%s\" (U+%04X) may stand only in a comment",
              iscntrl((unsigned char)word->text[0]) ? "?" : word->text, code);
}

void tp_nest(struct tp_reader *reader, const struct tp_token *at)
{
    if (++reader->nesting > TP_MAX_NESTING)
        tp_refuse(reader, at, "this is nested over %d deep, the limit", TP_MAX_NESTING);
}

struct tp_token *tp_token_copy(struct tp_reader *reader, const struct tp_token *token)
{
    if (++reader->token_count > reader->token_limit) {
        tp_error_set(reader->error, TP_FAULT_TOO_LARGE,
                     "with its includes and macros, the shader is over the limit of %zu tokens",
                     reader->token_limit);
        tp_give_up(reader, token);
    }
    struct tp_token *copy = TP_MAKE(reader, struct tp_token);
    *copy = *token;
    copy->next = NULL;
    return copy;
}

bool tp_token_is(const struct tp_token *token, const char *text)
{
    return token->word->text[0] == text[0] && strcmp(token->word->text, text) == 0;
}

int tp_token_among(const struct tp_token *token, const char *const *texts)
{
    for (int i = 0; texts[i]; i++) {
        if (tp_token_is(token, texts[i]))
            return i;
    }
    return -1;
}

int tp_token_precedence(const struct tp_token *token)
{
    static const char *const levels[][5] = {
        {"||"},       {"^^"},     {"&&"},          {"|"},
        {"^"},        {"&"},      {"==", "!="},    {"<", ">", "<=", ">="},
        {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
    };
    for (size_t i = 0; token->kind == TP_TOKEN_MARK && i < TP_COUNT(levels); i++) {
        if (tp_token_among(token, levels[i]) >= 0)
            return (int)i + 1;
    }
    return 0;
}

static int by_spelling(const void *left, const void *right)
{
    const struct tp_word *a = left;
    const struct tp_word *b = right;
    return a->length != b->length ? TP_ORDER(a->length, b->length)
                                  : memcmp(a->text, b->text, a->length);
}

static struct tp_word *intern(struct tp_reader *reader, const char *text, size_t length)
{
    struct tp_word **known = tfind(&(struct tp_word){text, length}, &reader->words, by_spelling);
    if (known)
        return *known;
    struct tp_word *word = tp_arena_alloc(&reader->arena, 1, sizeof(*word) + length + 1);
    *word = (struct tp_word){memcpy(word + 1, text, length), length};
    tsearch(word, &reader->words, by_spelling);
    return word;
}

static bool take_line_break(struct scanner *scanner)
{
    const char *start = scanner->at;
    scanner->at += *scanner->at == '\r';
    scanner->at += *scanner->at == '\n';
    if (scanner->at == start)
        return false;
    scanner->line_start = scanner->at;
    scanner->next.line++;
    return true;
}

static void skip_block_comment(struct tp_reader *reader, struct scanner *scanner)
{
    const char *end = strstr(scanner->at + 2, "*/");
    if (!end)
        tp_refuse(reader, &scanner->next, "this comment is never closed");
    while (scanner->at < end + 2)
        scanner->at += !take_line_break(scanner);
}

static void skip_space(struct tp_reader *reader, struct scanner *scanner)
{
    for (;; scanner->next.spaced = true) {
        const char *at = scanner->at;
        if (take_line_break(scanner)) {
            scanner->next.starts_line = true;
        } else if (at[0] == '\\' && (at[1] == '\r' || at[1] == '\n')) {
            scanner->at++;
            take_line_break(scanner);
        } else if (at[0] == '/' && at[1] == '/') {
            scanner->at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            skip_block_comment(reader, scanner);
        } else if (isspace((unsigned char)*at)) {
            scanner->at++;
        } else {
            return;
        }
    }
}

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static size_t number_length(const char *text)
{
    bool hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    size_t length = 1;
    while (is_name_letter(text[length]) || text[length] == '.' ||
           (!hex && tolower((unsigned char)text[length - 1]) == 'e' &&
            (text[length] == '-' || text[length] == '+')))
        length++;
    return length;
}

/* 0 if the text starts with no mark. */
static size_t mark_length(const char *text)
{
    if (!strchr("(){}[].,;:?~!%^&*-+=<>|/#", text[0]))
        return 0;
    bool doubled = text[1] == text[0] && strchr("+-&|^<>=#", text[0]);
    if (doubled)
        return strchr("<>", text[0]) && text[2] == '=' ? 3 : 2;
    return text[1] == '=' && strchr("!%^&*-+<>|/", text[0]) ? 2 : 1;
}

static enum tp_token_kind measure(const char *text, size_t *length)
{
    *length = 0;
    if (!*text)
        return TP_TOKEN_END;
    if (isdigit((unsigned char)text[text[0] == '.'])) {
        *length = number_length(text);
        return TP_TOKEN_NUMBER;
    }
    while (is_name_letter(text[*length]))
        ++*length;
    if (*length)
        return TP_TOKEN_NAME;
    if (text[0] == '"') {
        *length = strcspn(text + 1, "\"\r\n") + 2;
        if (text[*length - 1] == '"')
            return TP_TOKEN_STRING;
    }
    *length = mark_length(text);
    if (*length)
        return TP_TOKEN_MARK;
    *length = 1;
    while (*length < 4 && (text[0] & 0x80) && (text[*length] & 0xc0) == 0x80)
        ++*length;
    return TP_TOKEN_STRAY;
}

struct tp_token *tp_tokenize(struct tp_reader *reader, const char *file, const char *text)
{
    struct scanner scanner = {text, text, {.file = file, .line = 1, .starts_line = true}};
    struct tp_token head = {0};
    struct tp_token *last = &head;
    do {
        skip_space(reader, &scanner);
        size_t length = 0;
        scanner.next.kind = measure(scanner.at, &length);
        scanner.next.word = intern(reader, scanner.at, length);
        scanner.next.column = (int)(scanner.at - scanner.line_start) + 1;
        scanner.next.starts_line |= scanner.next.kind == TP_TOKEN_END;
        last = last->next = tp_token_copy(reader, &scanner.next);
        scanner.at += length;
        scanner.next.starts_line = scanner.next.spaced = false;
    } while (last->kind != TP_TOKEN_END);
    return head.next;
}
