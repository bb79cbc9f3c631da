#include "assay/model/typical_pairs.h"

#include <array>

namespace assay {

std::span<const TextPair> typical_pairs() {
  static const std::array<TextPair, 10> pairs = {{
      {"Marie Curie (7 November 1867 – 4 July 1934) was a physicist and chemist who was born in "
       "Warsaw. She moved to Paris in 1891, where she studied radioactivity with her husband, "
       "Pierre. She won two Nobel Prizes, and remains the only person to hold them in two "
       "sciences.",
       "Marie Curie won the Nobel Prize more than once."},
      {"The company reported revenue of $4.2 billion for the third quarter, up 12% from a year "
       "earlier. \"Demand has never been stronger,\" its chief executive told analysts on Tuesday. "
       "Costs rose faster, however, and the shares fell 3.5 percent in late trading.",
       "Quarterly revenue fell because customers bought less."},
      {"Preheat the oven to 375 degrees F. Rub the potatoes with oil and salt, prick them with a "
       "fork, and bake for 50 to 60 minutes, until they're soft inside. You can keep leftovers in "
       "the fridge for three days.",
       "Wrap each potato in foil before you bake it."},
      {"The Danube flows through ten countries and empties into the Black Sea.",
       "The Danube ends in the Black Sea."},
      {"In a randomised trial of 1,204 adults with type 2 diabetes, the drug lowered blood glucose "
       "but did not reduce the risk of stroke (hazard ratio 0.97; 95% CI, 0.81-1.16). Nausea was "
       "the most common side effect. The authors caution that follow-up was short, and that "
       "patients over 75 were excluded, so the results may not apply to them.",
       "The trial found no evidence that the drug prevents strokes, and some patients felt sick."},
      {"Name: Harbour Cafe. City: Portland. Outdoor seating: yes. Wi-Fi: no. Hours, Monday: "
       "8:00-15:00. Review: We waited forever for a table, but the pancakes were amazing and our "
       "server was so friendly! I'd definitely go back.",
       "The cafe offers free Wi-Fi, and customers praise its breakfast."},
      {"The tenant shall not sublet the premises without the landlord's written consent. Either "
       "party may end this agreement on thirty (30) days' notice.",
       "The tenant must pay for any repairs."},
      {"Police said that two people were taken to hospital after a bus left the road near the "
       "bridge on Sunday night. Neither was seriously hurt. The cause of the crash is not yet "
       "known, although witnesses described heavy rain and poor visibility. The road reopened at "
       "about 6 a.m., and investigators have asked anyone with video to come forward.",
       "A bus crash on Sunday injured two people, and police are still looking into its cause."},
      {"Casablanca is a 1942 American film directed by Michael Curtiz.",
       "Casablanca is a French novel."},
      {"A hash table stores keys in an array, at positions that a hash function chooses. Lookups "
       "take constant time on average; when many keys collide, performance degrades. Most "
       "libraries therefore grow the table once it is about three-quarters full.",
       "Hash tables were invented at IBM, and are always faster than search trees."},
  }};
  return pairs;
}

}  // namespace assay
