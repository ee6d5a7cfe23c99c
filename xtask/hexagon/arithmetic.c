// The arithmetic that Hexagon v67 has no instructions for, under the names that its ABI gives it.
#include <math.h>
#include <stdint.h>

#define DIVISION(suffix, bits, leading_zeros) \
    static inline uint##bits##_t divide##bits(uint##bits##_t *rest, uint##bits##_t divisor) { \
        uint##bits##_t quotient = 0; \
        if (divisor == 0 || *rest < divisor) return 0; \
        int shift = leading_zeros(divisor) - leading_zeros(*rest); \
        for (divisor <<= shift; shift >= 0; shift--, divisor >>= 1) { \
            quotient = 2 * quotient + (*rest >= divisor); \
            if (*rest >= divisor) *rest -= divisor; \
        } \
        return quotient; \
    } \
    static inline uint##bits##_t size##bits(int##bits##_t number) { return number < 0 ? -(uint##bits##_t)number : number; } \
    uint##bits##_t __hexagon_udiv##suffix(uint##bits##_t left, uint##bits##_t right) { return divide##bits(&left, right); } \
    uint##bits##_t __hexagon_umod##suffix(uint##bits##_t left, uint##bits##_t right) { \
        return divide##bits(&left, right), left; \
    } \
    int##bits##_t __hexagon_div##suffix(int##bits##_t left, int##bits##_t right) { \
        uint##bits##_t quotient = __hexagon_udiv##suffix(size##bits(left), size##bits(right)); \
        return (left ^ right) < 0 ? -quotient : quotient; \
    } \
    int##bits##_t __hexagon_mod##suffix(int##bits##_t left, int##bits##_t right) { \
        uint##bits##_t rest = __hexagon_umod##suffix(size##bits(left), size##bits(right)); \
        return left < 0 ? -rest : rest; \
    }

DIVISION(si3, 32, __builtin_clz)
DIVISION(di3, 64, __builtin_clzll)

// A finite double other than zero is `digits` times 2 to the `exponent`, where bit 52 leads `digits`.
struct parts {
    uint64_t digits;
    int exponent;
};

union number {
    double value;
    uint64_t bits;
};

static int is_ordinary(double value) { return value != 0 && __builtin_isfinite(value); }

static struct parts take_apart(double value) {
    uint64_t bits = (union number){value}.bits, digits = bits & ((1ull << 52) - 1);
    int field = bits >> 52 & 2047;
    if (field) return (struct parts){digits | 1ull << 52, field - 1075};
    int shift = __builtin_clzll(digits) - 11;
    return (struct parts){digits << shift, -1074 - shift};
}

// The double nearest to `digits` times 2 to the `exponent`. The lowest of 55 digits or more says if any were lost.
static double rounded(uint64_t digits, int exponent, double sign) {
    int shift = __builtin_clzll(digits), field = exponent - shift + 1086;
    int lost = field > 0 ? 11 : 12 - field;
    if (field > 2046 || lost > 64) return __builtin_copysign(field > 0 ? INFINITY : 0, sign);
    digits <<= shift;
    uint64_t kept = digits >> 1 >> (lost - 1), rest = digits << (64 - lost);
    kept += rest > 1ull << 63 || (rest == 1ull << 63 && kept % 2);
    return __builtin_copysign((union number){.bits = kept + ((uint64_t)(field > 0 ? field - 1 : 0) << 52)}.value, sign);
}

static double sign_of_product(double left, double right) {
    return !__builtin_signbit(left) == !__builtin_signbit(right) ? 1 : -1;
}

double __hexagon_adddf3(double left, double right) { return left + right; }
double __hexagon_subdf3(double left, double right) { return left - right; }
double __hexagon_muldf3(double left, double right) { return left * right; }

double __hexagon_divdf3(double left, double right) {
    double sign = sign_of_product(left, right);
    if (!is_ordinary(left) || !is_ordinary(right)) {
        if (left != left || right != right || fabs(left) == fabs(right)) return NAN;
        return __builtin_copysign(fabs(left) > fabs(right) ? INFINITY : 0, sign);
    }
    struct parts rest = take_apart(left), divisor = take_apart(right);
    uint64_t quotient = 0;
    for (int digit = 0; digit < 58; digit++, rest.digits *= 2) {
        quotient = 2 * quotient + (rest.digits >= divisor.digits);
        if (rest.digits >= divisor.digits) rest.digits -= divisor.digits;
    }
    return rounded(quotient | (rest.digits != 0), rest.exponent - divisor.exponent - 57, sign);
}

double sqrt(double value) {
    if (value < 0) return NAN;
    if (!is_ordinary(value)) return value;
    struct parts parts = take_apart(value);
    int is_odd = parts.exponent & 1;
    uint64_t digits = parts.digits << (10 + is_odd), root = 0, rest = 0;
    for (int digit = 0; digit < 58; digit++, digits <<= 2) {
        rest = rest << 2 | digits >> 62;
        uint64_t trial = 4 * root + 1;
        root = 2 * root + (rest >= trial);
        if (rest >= trial) rest -= trial;
    }
    return rounded(root | (rest != 0), (parts.exponent - is_odd) / 2 - 31, 1);
}

double fmod(double left, double right) {
    if (!__builtin_isfinite(left) || right != right || right == 0) return NAN;
    if (fabs(left) < fabs(right)) return left;
    struct parts rest = take_apart(left), divisor = take_apart(right);
    for (;; rest.exponent--, rest.digits *= 2) {
        if (rest.digits >= divisor.digits) rest.digits -= divisor.digits;
        if (rest.digits == 0) return __builtin_copysign(0, left);
        if (rest.exponent == divisor.exponent) return rounded(rest.digits, rest.exponent, left);
    }
}

// A double has more than twice a float's digits, so rounding twice does no harm.
float __hexagon_divsf3(float left, float right) { return __hexagon_divdf3(left, right); }
float sqrtf(float value) { return sqrt(value); }
float __hexagon_sqrtf(float value) { return sqrt(value); }
double __hexagon_sqrtdf2(double value) { return sqrt(value); }

double fabs(double value) { return __builtin_fabs(value); }
float fabsf(float value) { return __builtin_fabsf(value); }

double trunc(double value) { return fabs(value) < 0x1p52 ? __builtin_copysign((int64_t)value, value) : value; }
double floor(double value) { return trunc(value) > value ? trunc(value) - 1 : trunc(value); }
double ceil(double value) { return -floor(-value); }
double round(double value) { return trunc(value + __builtin_copysign(0x1.fffffffffffffp-2, value)); }
double rint(double value) { return fabs(value) < 0x1p52 ? __builtin_copysign(fabs(value) + 0x1p52 - 0x1p52, value) : value; }
double roundeven(double value) { return rint(value); }

float truncf(float value) { return trunc(value); }
float floorf(float value) { return floor(value); }
float ceilf(float value) { return ceil(value); }
float roundf(float value) { return round(value); }
float rintf(float value) { return rint(value); }
float roundevenf(float value) { return rint(value); }
float fmodf(float left, float right) { return fmod(left, right); }
