#include "renderer/materials/language/parser.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#define PRECISIONS TP_NAMES("lowp", "mediump", "highp")

struct tp_token *tp_take(struct tp_translator *translator)
{
    struct tp_token *token = translator->token;
    if (token->kind == TP_TOKEN_END)
        tp_refuse(&translator->reader, token, "the shader ends too soon");
    translator->token = token->next;
    return token;
}

bool tp_accept(struct tp_translator *translator, const char *text)
{
    return tp_token_is(translator->token, text) && tp_take(translator);
}

_Noreturn static void refuse_token(struct tp_translator *translator, const char *expected)
{
    const struct tp_token *found = translator->token;
    if (found->kind == TP_TOKEN_END)
        tp_refuse(&translator->reader, found, "expected %s, but the shader ends", expected);
    tp_refuse(&translator->reader, found, "expected %s, but found \"%s\"", expected,
              found->word->text);
}

void tp_expect(struct tp_translator *translator, const char *text)
{
    if (!tp_accept(translator, text))
        refuse_token(translator, TP_PHRASE(&translator->reader, "\"%s\"", text));
}

struct tp_token *tp_expect_name(struct tp_translator *translator)
{
    if (translator->token->kind != TP_TOKEN_NAME)
        refuse_token(translator, "a name");
    if (translator->token->word->length > TP_MAX_NAME_LENGTH)
        tp_refuse(&translator->reader, translator->token, "a name may have up to %d letters",
                  TP_MAX_NAME_LENGTH);
    return tp_take(translator);
}

void tp_refuse_name(struct tp_translator *translator, const struct tp_token *name, const char *noun,
                    const char *const *names)
{
    struct tp_reader *reader = &translator->reader;
    const char *text = name->word->text;
    if (tp_successor_of(text))
        tp_refuse(reader, name, "%s is from Godot 3, and tidepool reads Godot 4, which has %s",
                  text, tp_successor_of(text));
    if (!names)
        tp_refuse(reader, name, "unknown %s \"%s\"", noun, text);
    tp_reject_name(reader->error, noun, text, names);
    tp_give_up(reader, name);
}

void tp_need_es300(struct tp_translator *translator, const struct tp_token *at, const char *what)
{
    if (translator->owner && !translator->owner->es300_at) {
        translator->owner->es300_at = at;
        translator->owner->es300_need = what;
    }
}

void tp_heed(struct tp_translator *translator, const struct tp_token *at, enum tp_support support)
{
    const char *name = at->word->text;
    if (support == TP_REFUSED)
        tp_refuse(&translator->reader, at, "tidepool does not have %s", name);
    if (support == TP_WARNED)
        tp_strings_add(&translator->result->warnings, "%s: %s has no effect in tidepool", at->file,
                       name);
    if (support == TP_NEEDS_ES300)
        tp_need_es300(translator, at, name);
    translator->has_polyfills |= support == TP_POLYFILLED;
}

/* GLSL reserves names with two underscores in a row, so such a name has its underscores marked. No
 * name starts with a digit, which keeps those apart from the rest, and from the built-ins. */
static const char *translate_name(struct tp_translator *translator, const char *name)
{
    if (translator->spec->language != TP_LANGUAGE_SPATIAL)
        return name;
    bool plain = name[0] != '_' && !strstr(name, "__");
    for (const struct tp_builtin *builtin = tp_builtins; plain && builtin->name; builtin++)
        plain = builtin->name[0] != name[0] || strcmp(builtin->name, name) != 0;
    struct tp_buffer text = {0};
    tp_buffer_printf(&text, TP_NAME_PREFIX "%s", plain ? name : "0");
    for (; !plain && *name; name++)
        tp_buffer_append(&text, *name == '_' ? "_0" : name, *name == '_' ? 2 : 1);
    return tp_arena_adopt(&translator->reader.arena, text.data);
}

struct tp_symbol *tp_declare(struct tp_translator *translator, enum tp_symbol_kind kind,
                             const struct tp_token *name, struct tp_type type)
{
    struct tp_word *word = name->word;
    struct tp_type known;
    if (tp_type_find(word->text, &known))
        tp_refuse(&translator->reader, name, "%s is a type, and cannot be a name", word->text);
    if (word->symbol && word->symbol->depth == translator->depth)
        tp_refuse(&translator->reader, name, "%s is already declared, at %s:%d", word->text,
                  word->symbol->name->file, word->symbol->name->line);
    struct tp_symbol *symbol = TP_MAKE(&translator->reader, struct tp_symbol);
    *symbol = (struct tp_symbol){kind,
                                 name,
                                 translate_name(translator, word->text),
                                 type,
                                 .hidden = word->symbol,
                                 .older = translator->scope,
                                 .depth = translator->depth};
    if (!translator->depth) {
        *(translator->scope ? &translator->scope->next : &translator->first) = symbol;
        translator->owner = symbol;
    }
    word->symbol = translator->scope = symbol;
    return symbol;
}

void tp_use(struct tp_translator *translator, struct tp_symbol *symbol)
{
    if (symbol->depth || !translator->owner)
        return;
    struct tp_use *use = TP_MAKE(&translator->reader, struct tp_use);
    *use = (struct tp_use){translator->owner->uses, symbol};
    translator->owner->uses = use;
}

void tp_scope_open(struct tp_translator *translator)
{
    translator->depth++;
}

void tp_scope_close(struct tp_translator *translator)
{
    for (; translator->scope && translator->scope->depth == translator->depth;
         translator->scope = translator->scope->older)
        translator->scope->name->word->symbol = translator->scope->hidden;
    translator->depth--;
}

bool tp_starts_type(const struct tp_token *token)
{
    struct tp_type type;
    const struct tp_symbol *symbol = token->word->symbol;
    if (symbol || token->kind != TP_TOKEN_NAME)
        return symbol && symbol->kind == TP_SYMBOL_STRUCT;
    return tp_token_among(token, PRECISIONS) >= 0 || tp_type_find(token->word->text, &type);
}

void tp_parse_length(struct tp_translator *translator, struct tp_type *type)
{
    const struct tp_token *open = translator->token;
    if (!tp_accept(translator, "["))
        return;
    if (type->length)
        tp_refuse(&translator->reader, open, "an array cannot hold arrays");
    if (type->base == TP_BASE_SAMPLER)
        tp_refuse(&translator->reader, open, "tidepool does not have arrays of samplers");
    type->length = TP_UNSIZED;
    if (tp_accept(translator, "]"))
        return;
    double length = tp_parse_known_number(translator, "an array's length");
    if (!(length >= 1 && length <= TP_MAX_ARRAY_LENGTH) || length != floor(length))
        tp_refuse(&translator->reader, open, "an array has from 1 to %d elements",
                  TP_MAX_ARRAY_LENGTH);
    type->length = (int)length;
    tp_expect(translator, "]");
}

struct tp_type tp_parse_type(struct tp_translator *translator, const char **precision)
{
    int level = tp_token_among(translator->token, PRECISIONS);
    *precision = TP_NAMES("", "lowp ", "mediump ", "HIGHP ")[level + 1];
    if (level >= 0)
        tp_take(translator);
    const struct tp_token *name = tp_expect_name(translator);
    const struct tp_symbol *symbol = name->word->symbol;
    struct tp_type type;
    if (symbol && symbol->kind == TP_SYMBOL_STRUCT)
        type = symbol->type;
    else if (fnmatch("[iu]sampler*", name->word->text, 0) == 0 ||
             tp_token_among(name, TP_NAMES("samplerCubeArray", "samplerExternalOES")) >= 0)
        tp_refuse(&translator->reader, name, "tidepool does not have %s", name->word->text);
    else if (!tp_type_find(name->word->text, &type))
        tp_refuse_name(translator, name, "type", NULL);
    tp_parse_length(translator, &type);
    return type;
}

const char *tp_spell_type(struct tp_translator *translator, const struct tp_token *at,
                          struct tp_type type)
{
    if (type.base == TP_BASE_UINT)
        tp_need_es300(translator, at, "unsigned integers");
    if (type.base == TP_BASE_SAMPLER)
        return "sampler2D";
    if (type.base != TP_BASE_STRUCT)
        return tp_type_name(type);
    tp_use(translator, (struct tp_symbol *)type.structure);
    return type.structure->glsl;
}

struct tp_rope tp_spell_variable(struct tp_translator *translator, const char *precision,
                                 const struct tp_symbol *symbol)
{
    const struct tp_token *name = symbol->name;
    struct tp_type type = symbol->type;
    if (type.length == TP_UNSIZED)
        tp_refuse(&translator->reader, name, "the array %s needs a length", name->word->text);
    struct tp_rope text = {0};
    TP_WRITE(translator, &text, name, "@@ @", type.base == TP_BASE_SAMPLER ? "HIGHP " : precision,
             tp_spell_type(translator, name, type), symbol->glsl);
    if (type.length)
        TP_WRITE(translator, &text, name, "[@]", TP_PHRASE(&translator->reader, "%d", type.length));
    return text;
}
