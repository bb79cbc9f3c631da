#include "assay/text/abbreviations.h"

#include <algorithm>

#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace scan;

const WordSet leading_words(
    "mr mrs messrs mme mlle prof e.g eg i.e ie cf viz vs approx incl excl esp a.k.a aka feat "
    "z.b bzw");
const WordSet number_words(
    "no nos nr n° nº p pp pg fig figs vol vols ch chap sec sect art para eq eqn op ref tel ext "
    "c ca b d r fl est ver rev apt ste rm pop ex max min jan feb mar apr jun jul aug sep sept oct "
    "nov dec mon tue tues wed thu thur thurs fri sat sun rs");
const WordSet name_words(
    "dr drs st mt jr sr inc ltd co corp bros llc plc dept univ assn ave blvd rd hwy esq phd al v "
    "govt intl natl pvt pty mfg");
// In lower case these are plain words or units.
const WordSet capitalised_name_words(
    "ms gen col maj capt lt sgt cpl pfc adm cmdr brig gov sen sens rep reps pres rev hon fr supt "
    "det insp atty amb asst assoc prov ft pt ste sta wm chas geo thos calif fla ariz colo conn "
    "tenn mich minn okla wis va ga ky md pa");
const WordSet trailing_words(
    "etc oz lb lbs tsp tbsp tbs qt pt gal ft yd mi sq cu hr hrs min mins sec secs yr yrs mo wk "
    "cm mm km kg mg ml mph deg pkg doz avg misc ed eds ibid resp spp sp var ea max temp est appt "
    "jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri b.c a.d b.c.e");
const WordSet clock_words("a.m p.m");

const WordSet first_words(
    "a about according additionally after afterwards all also although an and another any are as "
    "at because before being besides both but by can consequently could currently despite did do "
    "does during each even eventually every finally following for from furthermore given had has "
    "have he hence her here his how however i if in initially instead is it its just later let "
    "like many maybe meanwhile moreover most much my neither nevertheless next no none not now of "
    "officials on once one only other others our over overall perhaps please several she should "
    "similarly since so some sometimes still such thank thanks that the their then there "
    "therefore these they this those though throughout thus to today under unfortunately unlike "
    "until was we were what when where whether which while who why with within without would yes "
    "yet you your");
const WordSet label_words(
    "vitamin vitamins hepatitis plan type grade class group series appendix annex exhibit "
    "schedule section article part phase stage level step option figure table chapter page "
    "passage version number size mark degrees war generation model category");
const WordSet calendar_words(
    "monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays "
    "thursdays fridays saturdays sundays january february march april may june july august "
    "september october november december eastern central mountain pacific");

// "U.S" and "Ph.D", but not "example.com" or "3.5".
bool is_dotted(std::string_view word) {
  if (word.find('.') == std::string_view::npos) return false;
  for (std::size_t at = 0; at < word.size();) {
    const std::size_t end = std::min(word.find('.', at), word.size());
    if (end == at || end - at > 2 || skip(word, at, is_letter) != end) return false;
    at = end + 1;
  }
  return true;
}

}  // namespace

Abbreviation classify_abbreviation(std::string_view word) {
  const Char first = char_at(word, 0);
  const bool capitalised = is_upper(first.code) && is_lower(char_at(word, first.size).code);
  if (is_upper(first.code) && first.size == word.size()) return Abbreviation::in_name;
  if (leading_words.has(word)) return Abbreviation::leading;
  if (clock_words.has(word)) return Abbreviation::clock;
  if (name_words.has(word)) return Abbreviation::in_name;
  if (capitalised && capitalised_name_words.has(word)) return Abbreviation::in_name;
  if (trailing_words.has(word)) return Abbreviation::trailing;
  if (number_words.has(word)) return Abbreviation::before_number;
  return is_dotted(word) ? Abbreviation::in_name : Abbreviation::none;
}

bool is_typical_first_word(std::string_view word) {
  const Char first = char_at(word, 0);
  return is_upper(first.code) && !is_upper(char_at(word, first.size).code) && first_words.has(word);
}

bool takes_label(std::string_view word) { return label_words.has(word); }

bool is_calendar_word(std::string_view word) { return calendar_words.has(word); }

}  // namespace assay
