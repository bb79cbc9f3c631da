#include "assay/check/claims/phrases.h"

#include <string>

namespace assay::phrases {
namespace {

const std::string given =
    "(?:provided|given|available|above|supplied|retrieved|attached|structured|json)";
const std::string text_noun =
    "(?:passages?|documents?|contexts?|texts?|articles?|sources?|excerpts?|search results)";
// "The data" may be the subject of a real claim, so it needs a word such as "provided".
const std::string data_noun = "(?:data|information|materials?|details|(?:customer )?reviews)";
const std::string numbers = R"((?: \d{1,3}(?:(?:,| and|, and| or) (?:passage )?\d{1,3}){0,5})?)";
const std::string provided =
    "(?: (?:that )?(?:you |you've |you have |I was )?(?:" + given + "|shared|gave me))";
const std::string sources =
    "(?:(?:(?:the|this|these|those|its|their|your|both|all) "
    ")?(?:(?:three|two|first|second|third|news) )?(?:(?:" +
    given + " ){0,2}" + text_noun + numbers + provided + "?|(?:" + given + " ){1,2}" + data_noun +
    provided + "?|" + data_noun + provided + "))";
const std::string any_sources = "(?:(?:the )?" + data_noun + provided + "? (?:in|from) " + sources +
                                "|" + sources + "|the " + data_noun + ")";
const std::string citing =
    "(?:according to|based (?:solely |only )?on|as per|per|from|in|as (?:stated|"
    "mentioned|noted|described|shown|indicated|explained|suggested) (?:in|by)) ";
const std::string telling =
    "(?:say|state|mention|specif(?:y|ie)|provide|contain|include|give|address|discuss|offer|cover|"
    "indicate|answer|explain|describe|list|tell|detail|have|has|name|refer|talk|clarif(?:y|ie))(?:"
    "s|d|ed)?";
const std::string adverb = "(?:(?:also|[a-z]{3,12}ly) )?";
const std::string told =
    "(?:mentioned|specified|stated|provided|given|available|found|included|"
    "listed|described|addressed|discussed|covered|clear)";
const std::string i_am = "(?:I am|I'm)";
const std::string cannot = "(?:cannot|can not|can't|could not|couldn't|won't|will not)";
const std::string do_not = "(?:do|does|did)(?: not|n't)";
const std::string helping =
    "(?:answer|help|assist|provide|give|say|tell|find|determine|confirm|verify|comply|fulfil{1,2}|"
    "share|offer|locate|access|discuss|comment|be (?:sure|certain|able)|do (?:that|this)|recall|"
    "remember|write|create|generate|continue|predict|speculate|browse|know|identify|make|engage)";
const std::string interjection =
    "(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|well|hello(?: there)?|hi(?: "
    "there)?|hey(?: there)?|"
    "greetings|good (?:morning|afternoon|evening)|thanks|thank you|no problem|you're "
    "welcome|hm+|oh|ah|"
    "(?:(?:that's|that is|what) an? )?(?:great|good|excellent|interesting) "
    "question|cheers|goodbye|bye|"
    "(?:" +
    i_am + " )?(?:so |very |really )?sorry|(?:my )?apologies|I apologi[sz]e|unfortunately)";
// The end of a sentence, with any emoji.
const std::string end = R"([^\p{L}\p{N}]{0,20}$)";

}  // namespace

const Pattern frame(
    "(?:" + interjection +
    "(?:[,:;!]| ?[—–-] ?)| ?(?:yes|no)(?:,| ?[—–])|(?:however|additionally|in addition|also|"
    "alternatively|consequently|furthermore|moreover|overall|in "
    "(?:summary|conclusion|short|fact|contrast)|to "
    "(?:summari[sz]e|sum up|answer your question)|"
    "therefore|thus|so|finally|lastly|first(?:ly)?|second(?:ly)?|next|then|meanwhile|nevertheless|"
    "nonetheless|"
    "on the other hand|that (?:being )?said|for "
    "(?:example|instance)|similarly|interestingly|notably|actually|"
    "as far as I know|as an AI(?: language)?(?: model| assistant)?|as a (?:large )?language "
    "model),|"
    "(?:unfortunately|sadly|sorry)(?= (?:I|the|there)\\b)|(?:but|and)(?= "
    ")|(?:note|answer|summary|step \\d{1,2}):|"
    "the (?:correct |final )?answer(?: to (?:the|your) (?:original )?question(?: "
    "\"[^\"]{1,200}\")?)? is:|" +
    i_am + " afraid(?: that)?(?= )|" + citing + any_sources + ",|(?:according to|based on) " +
    sources + "(?= (?!of |and |in |from |by |that |on ))|" + any_sources + " " + adverb +
    "(?:states?|says?|mentions?|notes?|explains?|indicates?|suggests?|reports?|shows?|highlights?|"
    "confirms?) that(?= )|"
    "(?:(?:it is|it's) " +
    adverb +
    "(?:important to (?:note|remember)|worth (?:noting|mentioning))|it should be noted|"
    "(?:please )?(?:note|keep in mind)|did you know|I (?:can (?:tell you|say|confirm)|do know)|"
    "it can be (?:concluded|inferred)|we can (?:conclude|infer|see)) that(?= )) ?|"
    "(?:好的|当然|你好|您好|抱歉|很抱歉|对不起|但是|不过|然而|此外|はい|申し訳ありませんが|"
    "申し訳ございませんが|すみませんが|残念ながら|しかし)[，、,！]|"
    "根据[^，。]{0,12}(?:资料|文档|上下文|段落|信息)，");

const Pattern inner_frame(
    "(?:,? | \\()(?:according to|based on|as (?:stated|mentioned|noted|described|shown) in) " +
    sources + "\\)?(?=[.,;:]|$)");

const Pattern hedge("I (?:think|believe|guess|suppose|feel|would say|reckon)(?: that)? |I'd say ");

const Pattern refusal(
    "(?:I " + adverb + "(?:" + cannot + " " + adverb + helping + "|(?:" + do_not + "|don't) " +
    adverb +
    "(?:know|recall|remember|see any|have "
    ".{0,40}?(?:information|access|knowledge|data|details|context|answer|ability|way|idea|record))|"
    "have no (?:\\w{1,20} )?(?:idea|information|knowledge|way|access|data|record)|(?:must|have to) "
    "(?:decline|refuse)|"
    "(?:found|find) no(?:thing)?|did(?: not|n't) find|(?:was unable|wasn't able|was not able) "
    "to|lack)|" +
    i_am + " " + adverb +
    "(?:(?:unable|not able|not allowed|not going) to|not (?:\\w{1,12} "
    ")?(?:sure|certain|aware|familiar)|unsure|uncertain)|"
    "(?:unable to|cannot|can't) (?:answer|determine|say|tell)|no idea|not sure|(?:not "
    "enough|insufficient) (?:information|context|data)|"
    "(?:it is|it's) (?:not possible|impossible|difficult) to "
    "(?:answer|(?:say|tell|determine|provide).{0,120}?" +
    citing + any_sources +
    ")|"
    "(?:this|that|the|your|an?) (?:\\w{1,12} )?(?:question|answer) " +
    cannot +
    " be (?:answered|determined|found|provided|given)|"
    "without (?:more|further|additional) (?:information|context|details), (?:I|it))\\b|"
    "(?:unknown|n/a)" +
    end +
    "|"
    "我?(?:不知道|不清楚|不确定|不了解)|我?(?:无法|不能)(?:回答|提供|确定|找到|帮)|我没有[^，。]{0,"
    "30}(?:信息|资料)|"
    "[^。、]{0,40}(?:わかりません|分かりません|知りません|お答えできません|回答できません|"
    "答えられません)");

const Pattern gap_in_sources(
    "(?:(?:none|neither) of " + sources + " " + adverb + telling + "|neither " + text_noun +
    " |"
    "no " +
    text_noun + " " + telling + "|nothing in " + sources + "|" + any_sources + " " + adverb +
    "(?:(?:" + do_not + "|never|fails? to) " + adverb + "(?:(?:seem|appear) to )?" + telling + "|" +
    telling +
    " (?:no|nothing)|makes? no|(?:is|are) (?:silent|insufficient|unclear|not "
    "(?:enough|sufficient|relevant))|lacks?)|"
    "there(?: is|'s| are| was)(?: no| limited| not enough|n't enough|n't any| insufficient) "
    "(?:\\w{1,15} ){0,2}(?:information|mention|details?|indication|reference|answer)"
    "(?: " +
    told + "|.{0,200}? (?:in|from|within) " + any_sources +
    "| to (?:answer|determine|say))|"
    "no (?:\\w{1,15} )?(?:information|mention|details?) .{0,120}?(?:is|was|are|were) " +
    told +
    "|"
    "(?:[^,;]|, (?!but|and|though|although|while)){0,160}?(?:is|are|was|were)(?: not|n't) " +
    adverb + told + " (?:in|by|from) " + any_sources +
    "|"
    "(?:this|that|the) information is(?: not|n't) " +
    told +
    ")\\b|"
    "[^，。]{0,12}(?:资料|文档|上下文|段落|文中)[^，。]{0,4}(?:没有|未)(?:提到|提及|提供|说明|包含)"
    "|"
    "[^。]{0,40}(?:資料|文書|文章|文脈)[^。]{0,30}(?:記載されていません|記載がありません|"
    "書かれていません)");

const Pattern courtesy(
    interjection + end + "|(?:hello|hi|hey|dear|thanks|thank you),? (?:\\w{1,20} ?){1,2}" + end +
    "|"
    "(?:thank(?:s| you) (?:\\w{1,10} ){0,2}for|(?:I )?hope (?:this|that|these|you|it)|(?:please "
    "|just )?(?:let me know|feel free|" +
    do_not +
    " hesitate)|"
    "if you (?:have|need|want|would like|'d like|require) (?:any |some "
    ")?(?:more|other|further|additional|questions|anything|help)|"
    "if you(?:'d like| (?:can|could) (?:provide|share|give|tell))|"
    "(?:I(?:'d| would|'ll| will) be |" +
    i_am +
    " )?(?:happy|glad|here) to (?:help|assist)|I can (?:[a-z]{3,12}ly "
    ")?(?:help|assist|provide|answer|try)|"
    "(?:I apologi[sz]e|(?:" +
    i_am + " )?sorry|(?:my )?apologies) (?:for|about|to hear|if)|" + i_am +
    " (?:just |only )?an? (?:AI|language model|assistant)|"
    "let(?: me|'s| us) "
    "(?:explain|think|see|check|look|take|break|start|begin|go|summari[sz]e|walk|dive|help)|"
    "I(?:'ll| will) (?:explain|answer|try|summari[sz]e|provide|do my best)|have an? "
    "(?:great|nice|good|wonderful)|good luck|(?:best|kind) regards|"
    "please (?:provide|clarify|specify|share|ask|try again|rephrase|give me)|my "
    "(?:knowledge|training data)|"
    "(?:please|(?:I|I'd|I would) (?:recommend|suggest)(?: that)?(?: you)?|you "
    "(?:may|might|could|can|should)(?: (?:want|wish|need) to| try)?) "
    "(?:consult|check|refer|contact|search|ask|look)(?:ing)?(?: with| to| at| up)? "
    "(?:a|an|the|your|online|official|other|reliable)\\b(?=[^\\d]{0,120}$))\\b|"
    "(?:enjoy|that's it|you're done|word count:? \\d{1,4}(?: words)?|\\(\\d{1,4} words\\))" +
    end +
    "|"
    "(?:sources?|references?|citations?): |" +
    sources + end +
    "|\\[\\^?\\d{1,3}\\]|https?://\\S{1,500}$|"
    "(?:你好|您好|谢谢|好的|当然|抱歉|对不起|こんにちは|ありがとうございます|申し訳ありません|"
    "申し訳ございません|すみません)" +
    end +
    "|"
    "希望[^，。]{0,20}帮助|如果[您你]?[^。]{0,12}问题，");

const Pattern remark_on_sources(
    "(?:(?:the |this |these |both )?(?:" + given + " )?passages?" + numbers + provided + "? " +
    adverb +
    "(?:does )?"
    "(?:(?:provide|give|offer|contain)s? (?:\\w{1,12} "
    "){0,3}(?:information|instructions|overview|details|insights?|answer)|discuss(?:es)?|focus(?:"
    "es)?|talks? about|(?:is|are) about)|"
    "(?:this|these|the above|the|my) (?:information|steps|answer|summary|overview) (?:can be found "
    "in|(?:is|are) (?:based (?:solely )?on|(?:taken )?from)) " +
    any_sources + ")\\b");

const Pattern announcement(
    "(?:here(?:'s| is| are)|below (?:is|are)|the following (?:is|are)) |以下是");

const Pattern the_answer_itself(
    "\\b(?:summary|overview|answers?|response|steps|instructions|guide|breakdown|explanation|bio|"
    "biography|"
    "facts|details|points|information|what|how|example|code|list)\\b");

const Pattern opinion(
    "(?:in my (?:\\w{1,12} )?(?:opinion|view|experience)|personally|to me,|for me,|if you ask "
    "me|my (?:\\w{1,12} )?favou?rite|"
    "I(?:'d| would)? " +
    adverb +
    "(?:love|like|hate|prefer|enjoy|recommend|suggest|adore|admire|find|wish|agree|disagree)|"
    "(?:what an?|how) [^.?\\d]{1,60}!$|"
    "(?:it|that|this)(?: is|'s| was) (?:a |an |so |such an? |really |truly |very |simply ){0,2}"
    "(?:amazing|awesome|beautiful|wonderful|fascinating|great|lovely|fantastic|interesting|"
    "terrible|awful)(?: \\w{1,15})?" +
    end +
    ")(?:\\b|$|(?<=,))|"
    "我(?:觉得|喜欢)|在我看来|私の意見では");

const Pattern taste(
    "\\b(?:best|worst|better|worse|great(?:est)?|good|bad|nice|beautiful|ugly|amazing|awesome|"
    "wonderful|"
    "fantastic|terrible|awful|boring|interesting|fascinating|lovely|delicious|overrated|underrated|"
    "should|worth|inspiring|brilliant|impressive|remarkable|fun|excellent|masterpiece|favou?rite|"
    "you'll|you will|you'd|you would)\\b");

const Pattern turn(
    "(?:,? but|[,;] (?:however|though|although|yet)|;|:| ?[—–]) |—|, (?=(?:it|he|she|they) "
    ")|，(?:但是?|不过)|が、");

}  // namespace assay::phrases
