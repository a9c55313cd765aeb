// What GLSL ES 3.00 has, and 1.00 can express but lacks.

#if defined(HAS_POLYFILLS) && __VERSION__ < 300
#define FLOAT_FUNCTIONS(T) T sinh(T x) { return 0.5 * (exp(x) - exp(-x)); } T cosh(T x) { return 0.5 * (exp(x) + exp(-x)); } T tanh(T x) { T e = exp(-2.0 * abs(x)); return sign(x) * (1.0 - e) / (1.0 + e); }
#define INVERSE_FUNCTIONS(T) T asinh(T x) { return sign(x) * log(abs(x) + sqrt(x * x + 1.0)); } T acosh(T x) { return log(x + sqrt(x * x - 1.0)); } T atanh(T x) { return 0.5 * log((1.0 + x) / (1.0 - x)); }
#define CUTTING_FUNCTIONS(T) T trunc(T x) { return sign(x) * floor(abs(x)); } T modf(T x, out T whole) { whole = trunc(x); return x - whole; }
#define ROUNDING_FUNCTIONS(T) T roundEven(T x) { T up = floor(x + 0.5); return up - step(0.5, up - x) * mod(up, 2.0); } T round(T x) { return roundEven(x); }
#define FUNCTIONS(T) FLOAT_FUNCTIONS(T) INVERSE_FUNCTIONS(T) CUTTING_FUNCTIONS(T) ROUNDING_FUNCTIONS(T)
FUNCTIONS(float)
FUNCTIONS(vec2)
FUNCTIONS(vec3)
FUNCTIONS(vec4)

// The operators % and %=.
#define REMAINDER(A, B) A spatial_remainder(A a, B b) { return a - a / b * b; } A spatial_keep_remainder(inout A a, B b) { return a -= a / b * b; }
REMAINDER(int, int)
REMAINDER(ivec2, int)
REMAINDER(ivec3, int)
REMAINDER(ivec4, int)
REMAINDER(ivec2, ivec2)
REMAINDER(ivec3, ivec3)
REMAINDER(ivec4, ivec4)

mat2 outerProduct(vec2 c, vec2 r) { return mat2(c * r.x, c * r.y); }
mat3 outerProduct(vec3 c, vec3 r) { return mat3(c * r.x, c * r.y, c * r.z); }
mat4 outerProduct(vec4 c, vec4 r) { return mat4(c * r.x, c * r.y, c * r.z, c * r.w); }

mat2 transpose(mat2 m) { return mat2(m[0].x, m[1].x, m[0].y, m[1].y); }

mat3 transpose(mat3 m)
{
    return mat3(m[0].x, m[1].x, m[2].x, m[0].y, m[1].y, m[2].y, m[0].z, m[1].z, m[2].z);
}

mat4 transpose(mat4 m)
{
    return mat4(m[0].x, m[1].x, m[2].x, m[3].x, m[0].y, m[1].y, m[2].y, m[3].y,
                m[0].z, m[1].z, m[2].z, m[3].z, m[0].w, m[1].w, m[2].w, m[3].w);
}

// The vector whose dot product with any v is the determinant of (v, a, b, c).
vec4 cofactors(vec4 a, vec4 b, vec4 c)
{
    return vec4(dot(a.yzw, cross(b.yzw, c.yzw)), -dot(a.xzw, cross(b.xzw, c.xzw)),
                dot(a.xyw, cross(b.xyw, c.xyw)), -dot(a.xyz, cross(b.xyz, c.xyz)));
}

float determinant(mat2 m) { return m[0].x * m[1].y - m[0].y * m[1].x; }
float determinant(mat3 m) { return dot(m[0], cross(m[1], m[2])); }
float determinant(mat4 m) { return dot(m[0], cofactors(m[1], m[2], m[3])); }

mat2 inverse(mat2 m) { return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / determinant(m); }

mat3 inverse(mat3 m)
{
    return transpose(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) / determinant(m);
}

mat4 inverse(mat4 m)
{
    return transpose(mat4(cofactors(m[1], m[2], m[3]), -cofactors(m[0], m[2], m[3]),
                          cofactors(m[0], m[1], m[3]), -cofactors(m[0], m[1], m[2]))) /
           determinant(m);
}
#endif
