#include "renderer/materials/language/preprocess.h"

#include <string.h>

#include "renderer/materials/language/macro.h"

struct preprocessor {
    struct tp_reader *reader;
    struct tp_includer includer;
    bool includes_only;
    struct tp_tokens output;
    const char *included[TP_MAX_INCLUDES];
    size_t include_count;
    bool disabled;
};

/* An `#if` that is still open. */
struct branch {
    struct branch *outer;
    const struct tp_token *start;
    bool skips;
    bool decided; /* no later `#elif` or `#else` can be taken */
    bool has_else;
};

struct file {
    const struct file *includer;
    const char *name;
    int depth;
    struct branch *branch;
};

static struct tp_token *read_file(struct preprocessor *preprocessor, const struct file *includer,
                                  struct tp_shader_text text);

static bool is_skipping(const struct file *file)
{
    return file->branch && file->branch->skips;
}

static struct tp_token *name_after(struct tp_reader *reader, const struct tp_token *directive)
{
    if (!directive->next || directive->next->kind != TP_TOKEN_NAME)
        tp_refuse(reader, directive, "#%s needs a name", directive->word->text);
    return directive->next;
}

/* A file is taken once, however many others include it. */
static void include(struct preprocessor *preprocessor, const struct file *file,
                    const struct tp_token *directive)
{
    struct tp_reader *reader = preprocessor->reader;
    const struct tp_token *quoted = directive->next;
    if (!quoted || quoted->kind != TP_TOKEN_STRING || quoted->word->length == 2)
        tp_refuse(reader, directive, "#include needs a path in double quotes");
    if (file->depth == TP_MAX_INCLUDE_DEPTH)
        tp_refuse(reader, directive, "includes may be up to %d deep", TP_MAX_INCLUDE_DEPTH);
    if (preprocessor->include_count == TP_MAX_INCLUDES)
        tp_refuse(reader, directive, "a shader may have up to %d includes", TP_MAX_INCLUDES);
    const char *path =
        TP_PHRASE(reader, "%.*s", (int)quoted->word->length - 2, quoted->word->text + 1);
    struct tp_shader_text text;
    if (!preprocessor->includer.open(preprocessor->includer.context, file->name, path, &text,
                                     reader->error))
        tp_give_up(reader, directive);
    for (const struct file *outer = file; outer; outer = outer->includer) {
        if (strcmp(outer->name, text.name) == 0)
            tp_refuse(reader, directive, "%s includes itself", text.name);
    }
    bool is_new = true;
    for (size_t i = 0; i < preprocessor->include_count; i++)
        is_new &= strcmp(preprocessor->included[i], text.name) != 0;
    preprocessor->included[preprocessor->include_count++] = text.name;
    if (is_new)
        read_file(preprocessor, file, text);
}

/* GLSL's conditions are the compiler's, so only a plain `#if 0` is known to be false. */
static bool holds(const struct preprocessor *preprocessor, struct tp_token *directive)
{
    if (preprocessor->includes_only)
        return !directive->next || directive->next->next || !tp_token_is(directive->next, "0");
    if (tp_token_among(directive, TP_NAMES("if", "elif")) >= 0)
        return tp_condition_holds(preprocessor->reader, directive);
    return tp_token_is(directive, "else") ||
           !name_after(preprocessor->reader, directive)->word->macro ==
               tp_token_is(directive, "ifndef");
}

/* False if the directive is no part of a condition. */
static bool steer(const struct preprocessor *preprocessor, struct file *file,
                  struct tp_token *directive)
{
    struct tp_reader *reader = preprocessor->reader;
    if (tp_token_among(directive, TP_NAMES("if", "ifdef", "ifndef")) >= 0) {
        struct branch *inner = TP_MAKE(reader, struct branch);
        *inner = (struct branch){file->branch, directive, .decided = is_skipping(file)};
        file->branch = inner;
    } else if (tp_token_among(directive, TP_NAMES("elif", "else", "endif")) < 0) {
        return false;
    }
    struct branch *branch = file->branch;
    bool ends = tp_token_is(directive, "endif");
    if (!branch || (branch->has_else && !ends))
        tp_refuse(reader, directive, "this #%s has no #if", directive->word->text);
    if (ends) {
        file->branch = branch->outer;
        return true;
    }
    branch->has_else = tp_token_is(directive, "else");
    branch->skips = branch->decided || !holds(preprocessor, directive);
    branch->decided |= !branch->skips && !preprocessor->includes_only;
    return true;
}

static void obey(struct preprocessor *preprocessor, const struct tp_token *directive)
{
    struct tp_reader *reader = preprocessor->reader;
    if (tp_token_is(directive, "define")) {
        tp_macro_define(reader, name_after(reader, directive));
    } else if (tp_token_is(directive, "undef")) {
        name_after(reader, directive)->word->macro = NULL;
    } else if (tp_token_is(directive, "error")) {
        struct tp_buffer message = {0};
        for (const struct tp_token *token = directive; token; token = token->next)
            tp_buffer_printf(&message, "%s%s", token->spaced ? " " : "", token->word->text);
        tp_refuse(reader, directive, "#%s", (char *)tp_arena_adopt(&reader->arena, message.data));
    } else if (!tp_token_is(directive, "pragma")) {
        tp_reject_name(reader->error, "directive", directive->word->text,
                       TP_NAMES("define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif",
                                "include", "pragma", "error"));
        tp_give_up(reader, directive);
    } else if (tp_token_is(name_after(reader, directive), "disable_preprocessor")) {
        preprocessor->disabled = true;
    } else {
        tp_refuse(reader, directive, "the only #pragma is disable_preprocessor");
    }
}

static void keep(struct preprocessor *preprocessor, struct tp_token *token)
{
    for (struct tp_token *next = NULL; token; token = next) {
        next = token->next;
        tp_tokens_add(&preprocessor->output, token);
    }
}

static void read_directive(struct preprocessor *preprocessor, struct file *file,
                           struct tp_token *hash)
{
    struct tp_token *directive = hash->next;
    if (!directive)
        return;
    if (preprocessor->disabled)
        tp_refuse(preprocessor->reader, hash, "a directive after #pragma disable_preprocessor");
    bool steers = steer(preprocessor, file, directive);
    if (!steers && is_skipping(file))
        return;
    if (tp_token_is(directive, "include"))
        include(preprocessor, file, directive);
    else if (preprocessor->includes_only)
        keep(preprocessor, hash);
    else if (!steers)
        obey(preprocessor, directive);
}

static bool starts_directive(const struct tp_token *token)
{
    return token->starts_line && tp_token_is(token, "#");
}

/* Ends the list after one directive, or else before the next, and returns the rest. */
static struct tp_token *split(struct tp_token *first)
{
    bool is_directive = starts_directive(first);
    struct tp_token *last = first;
    while (last->next->kind != TP_TOKEN_END &&
           !(is_directive ? last->next->starts_line : starts_directive(last->next)))
        last = last->next;
    struct tp_token *rest = last->next;
    last->next = NULL;
    return rest;
}

/* Returns the file's last token, which it leaves out. */
static struct tp_token *read_file(struct preprocessor *preprocessor, const struct file *includer,
                                  struct tp_shader_text text)
{
    struct file file = {includer, text.name, includer ? includer->depth + 1 : 0};
    struct tp_token *token = tp_tokenize(preprocessor->reader, text.name, text.text);
    for (struct tp_token *rest = NULL; token->kind != TP_TOKEN_END; token = rest) {
        rest = split(token);
        if (starts_directive(token))
            read_directive(preprocessor, &file, token);
        else if (!is_skipping(&file))
            tp_macros_expand(preprocessor->reader, token, &preprocessor->output);
    }
    if (file.branch)
        tp_refuse(preprocessor->reader, file.branch->start, "this #%s has no #endif",
                  file.branch->start->word->text);
    return token;
}

static struct tp_token *run(struct preprocessor *preprocessor, struct tp_shader_text file)
{
    struct tp_token *end = read_file(preprocessor, NULL, file);
    tp_tokens_add(&preprocessor->output, end);
    for (const struct tp_token *token = preprocessor->output.first; token; token = token->next) {
        if (token->kind == TP_TOKEN_STRAY &&
            (!preprocessor->includes_only || token->word->text[0] & 0x80))
            tp_refuse_stray(preprocessor->reader, token);
    }
    return preprocessor->output.first;
}

struct tp_token *tp_preprocess(struct tp_reader *reader, struct tp_shader_text file,
                               struct tp_includer includer)
{
    return run(&(struct preprocessor){reader, includer}, file);
}

struct tp_token *tp_preprocess_includes(struct tp_reader *reader, struct tp_shader_text file,
                                        struct tp_includer includer)
{
    return run(&(struct preprocessor){reader, includer, .includes_only = true}, file);
}
