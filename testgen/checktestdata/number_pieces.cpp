#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "testgen/checktestdata/pieces.h"

namespace gavel::ctd {
namespace {

int decimals_for(const Command& command, Scope& scope, const mpz_class& furthest, std::vector<Omission>& omissions) {
    if (command.notation == Notation::scientific) throw Refusal(command, "a spec has no numbers with exponents");
    long least = 0;
    long most = 6;
    const bool is_stated = command.arguments.size() == 4;
    if (is_stated) {
        const Term low = scope.term(command.arguments[2]);
        const Term high = scope.term(command.arguments[3]);
        if (!low.constant || !high.constant) throw Refusal(command, "its number of decimals depends on the input");
        least = integer_of(*low.constant).get_si();
        most = integer_of(*high.constant).get_si();
    }
    if (least < 0 || least > std::min(most, 18L))
        throw Refusal(command, "a number in a spec has from 0 to 18 decimals");
    const long room = 18 - static_cast<long>(furthest.get_str().size());
    const long decimals = std::clamp(room, least, most);
    if (!is_stated || least != most)
        omissions.push_back({&command, fmt::format("numbers with other than {} decimals", decimals)});
    return static_cast<int>(decimals);
}

Term spec_bound(const Piece& piece, const Term& bound, bool upper, std::vector<Omission>& omissions) {
    mpz_class scale;
    mpz_ui_pow_ui(scale.get_mpz_t(), 10, static_cast<unsigned long>(piece.decimals));
    const mpz_class& furthest = upper ? bound.range->high : bound.range->low;
    if (!bound.constant && bound.is_plain() && mpz_class(furthest * scale).fits_slong_p()) return bound;
    const mpq_class exact = (bound.constant ? fraction_of(*bound.constant) : mpq_class(furthest)) * scale;
    const Term rounded = constant_term(Value(std::in_place_type<mpq_class>, exact));
    const mpz_class units = upper ? rounded.range->low : rounded.range->high;
    if (!units.fits_slong_p()) {
        if ((units > 0) != upper) throw Refusal(*piece.command, "a number in a spec has 64 bits");
        omissions.push_back({piece.command, "numbers of more than 64 bits"});
    }
    const long kept = units.fits_slong_p() ? units.get_si() : upper ? LONG_MAX : -LONG_MAX;
    Term term = constant_term(kept);
    term.text = spec::format_value(kept, piece.decimals);
    return term;
}

}  // namespace

Piece number_piece(const Command& command, Scope& scope, bool rises, std::vector<Omission>& omissions) {
    Piece piece{.kind = Piece::Kind::number, .command = &command};
    const Term low = scope.term(command.arguments[0]);
    const Term high = scope.term(command.arguments[1]);
    if (!low.range || !high.range)
        throw Refusal(command, "its bounds are worked out in a way that a spec cannot follow");
    if (command.verb == Verb::real) {
        piece.decimals =
            decimals_for(command, scope, std::max<mpz_class>(abs(low.range->low), abs(high.range->high)), omissions);
    }
    piece.low = spec_bound(piece, low, false, omissions);
    piece.high = spec_bound(piece, high, true, omissions);
    const auto is_guessed = [](const Term& bound) { return !bound.is_plain() && bound.range->is_guess; };
    if ((is_guessed(low) && !rises) || is_guessed(high)) {
        omissions.push_back({&command, fmt::format("numbers outside {}..{}", piece.low.text, piece.high.text)});
    }
    return piece;
}

}  // namespace gavel::ctd
