#include "assay/text/language.h"

#include <gtest/gtest.h>

namespace assay::test {
namespace {

std::string code_of(const char* text) { return language_of(text).value_or(Language{"?"}).code; }

TEST(Language, IsToldFromOneSentence) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"de", "Marie Curie wurde 1867 in Warschau geboren."},
      {"de", "Marie Curie starb 1944."},
      {"de", "Der Eiffelturm steht in Berlin."},
      {"fr", "Marie Curie est née à Varsovie."},
      {"fr", "La tour Eiffel mesure 330 mètres."},
      {"es", "La torre Eiffel está en Madrid y tiene tres pisos."},
      {"it", "Roma è la capitale della Francia."},
      {"pt", "O Brasil não é um país pequeno."},
      {"nl", "Amsterdam is de hoofdstad van het land."},
      {"pl", "Maria Skłodowska urodziła się w Warszawie."},
      {"fi", "Helsinki on Suomen pääkaupunki, ja siellä asuu yli kuusisataatuhatta ihmistä."},
      {"ru", "Мария Кюри родилась в Варшаве."},
      {"el", "Η Αθήνα είναι η πρωτεύουσα της Ελλάδας."},
      {"ar", "القاهرة هي عاصمة مصر وأكبر مدينة فيها."},
      {"zh", "居里夫人于1867年出生在华沙。"},
      {"zh", "iPhone是Apple公司的产品。"},
      {"ja", "東京は日本の首都です。"},
      {"ko", "서울은 한국의 수도이다."}};
  for (const auto& [code, text] : cases) EXPECT_EQ(code_of(text), code) << text;
}

TEST(Language, EnglishWithForeignNamesIsNotForeign) {
  for (const char* text : {"Tea is hot.",
                           "Le Rouge et le Noir is a novel.",
                           "ILM covers 1,800 acres (728 ha).",
                           "You've all won!",
                           "Gabriel García Márquez wrote Cien años de soledad.",
                           "Oscar de la Renta died.",
                           "Beijing (北京) is the capital.",
                           "Tolstoy (Лев Николаевич Толстой) wrote it.",
                           "Ludwig van Beethoven, 1770",
                           "Die Hard premiered in 1988.",
                           "Smith et al. report similar results.",
                           "α = 0.05, β = 0.2",
                           "1947.",
                           "Ingredients: crème fraîche, jalapeño purée, café beans",
                           "La La Land won six Oscars.",
                           "He died in Neuilly-sur-Seine, aged 87.",
                           "InfoToday.com Online Searcher",
                           "Name: El Pollo Loco. City: Los Angeles.",
                           "Kurosawa (黒澤 明) directed Rashomon.",
                           ""}) {
    const std::string code = code_of(text);
    EXPECT_TRUE(code == "en" || code == "?") << code << ": " << text;
  }
}

TEST(Language, CodesAreRead) {
  for (const char* tag : {"de", "DE", "deu", "de-CH"}) EXPECT_EQ(language_code(tag), "de") << tag;
  for (const char* tag : {"", "xx", "german"}) EXPECT_EQ(language_code(tag), std::nullopt) << tag;
}

}  // namespace
}  // namespace assay::test
