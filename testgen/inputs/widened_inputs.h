#pragma once

#include "testgen/inputs/guessed_inputs.h"

namespace gavel {

// For stored tests and a validator. Inputs like those tests take turns with guesses that go past them, of which the
// validator picks the valid ones. An input's class is its step. `guesses` has no filter of its own.
SharedInputs widened_inputs(SharedInputs like_stored, std::shared_ptr<const GuessedInputs> guesses, InputFilter filter);

}  // namespace gavel
