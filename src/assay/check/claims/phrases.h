#pragma once

#include "assay/text/pattern.h"

// The stock phrases by which a sentence is known to state nothing. Unless its comment says
// otherwise, each is matched at the start of a sentence.
namespace assay::phrases {

// What may be dropped from before a statement: "Sure,", "However,", "The passage says that".
extern const Pattern frame;
// The same, anywhere: ", according to the passage".
extern const Pattern inner_frame;
// "I think", which may open an opinion or a hedged statement.
extern const Pattern hedge;

extern const Pattern refusal;
// That the sources lack something, which also declines to answer.
extern const Pattern gap_in_sources;
// What the sources are about, or where the answer came from.
extern const Pattern remark_on_sources;
// Greetings, offers, advice to ask elsewhere, and talk of the answer itself.
extern const Pattern courtesy;
// "Here are", before a list or an answer.
extern const Pattern announcement;
// Anywhere in what is announced: that it is only the answer, such as "a summary".
extern const Pattern the_answer_itself;
extern const Pattern opinion;
// Anywhere: a word of taste.
extern const Pattern taste;
// Anywhere: where a statement may follow one of the above, such as ", but".
extern const Pattern turn;

}  // namespace assay::phrases
