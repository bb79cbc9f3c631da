#include "assay/evidence/index/index.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "assay/evidence/index/excerpts.h"
#include "assay/evidence/index/writer.h"
#include "assay/evidence/passages.h"
#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string row(const std::string& id, const std::string& text, const std::string& title = "") {
  return nlohmann::json{{"id", id}, {"title", title}, {"text", text}}.dump() + "\n";
}

class Indexing : public testing::Test {
 protected:
  IndexChanges add(IndexWriterOptions options = {}) {
    const std::vector<std::string> paths = {docs.path()};
    IndexWriter writer(IndexFolder::open_or_create(index), std::move(options));
    writer.add(paths, list_files(paths));
    return writer.commit();
  }
  Found find(const Query& query, const SearchOptions& options = {}, std::size_t count = 10) const {
    return Index(index, options, {}).search({&query, 1}, count).at(0);
  }
  std::vector<std::string> sources(const Query& query, const SearchOptions& options = {}) const {
    std::vector<std::string> names;
    for (const Hit& hit : find(query, options).hits)
      names.push_back(fs::path(hit.excerpt.source).filename());
    return names;
  }

  ScratchFolder docs;
  ScratchFolder home;
  fs::path index = home.path() / "index";
};

TEST_F(Indexing, FindsStemsAccentsAndUnspacedScripts) {
  docs.write("c.jsonl", row("en", "The cafés were running 1,200 ovens.") +
                            row("zh", "北京是中国的首都。猫很多。") +
                            row("ja", "東京タワーは高い。") + row("other", "Nothing of note."));
  add();
  for (const char* query : {"CAFE", "runs", "1200", "title:\"oven\" AND -(x* OR"})
    EXPECT_THAT(sources({query}), ElementsAre("en")) << query;
  EXPECT_THAT(sources({"中国首都"}), ElementsAre("zh"));
  EXPECT_THAT(sources({"猫"}), ElementsAre("zh"));
  EXPECT_THAT(sources({"タワー"}), ElementsAre("ja"));
  EXPECT_THAT(sources({""}), IsEmpty());
}

TEST_F(Indexing, ATitleNarrowsTheSearchOrFallsBack) {
  docs.write("c.jsonl", row("a", "Tea is hot.", "Green tea") +
                            row("b", "Tea is wet.", "Steins;Gate") + row("c", "Dry.", "Sand"));
  add();
  EXPECT_THAT(sources({"tea", {"green_TEA"}}), ElementsAre("a"));
  EXPECT_THAT(sources({"tea", {"Steins;Gate"}}), ElementsAre("b"));
  EXPECT_THAT(sources({"tea", {"Sand; Green tea;Gone"}}), ElementsAre("a", "c"));
  const Found fallen = find({"tea", {"Gone"}});
  EXPECT_FALSE(fallen.has_title);
  EXPECT_EQ(fallen.hits.size(), 2);
}

TEST_F(Indexing, ScoresByBm25) {
  docs.write("c.jsonl", row("a", "tea tea milk") + row("b", "sand"));
  add();
  const double damping = 0.7 * (1 - 0.6 + 0.6 * 3 / 2);
  EXPECT_NEAR(find({"tea"}).hits.at(0).score, std::log(2) * 1.7 * 2 / (2 + damping), 1e-3);
}

// With a title, every passage that has it is scored, and none is passed over.
TEST_F(Indexing, PruningLosesNoHit) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test repeats itself
  const auto words = [&](std::size_t count) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i)
      text += std::to_string(random() % (1 + random() % 300)) + " ";
    return text;
  };
  for (const int size : {18'000, 300}) {
    std::string corpus;
    for (int i = 0; i < size; ++i)
      corpus += row(std::to_string(i), words(1 + random() % 20) + words(1), "All");
    docs.write(std::to_string(size) + ".jsonl",
               corpus + row("many", "7 7 7 7 7 7 7 7 7 7 7 7", "All"));
    add();
  }
  Index both(index, {}, {});
  for (int round = 0; round < 60; ++round) {
    const std::string text = round == 0 ? "7" : words(1 + round % 12);
    const std::vector<Found> found = both.search(std::vector<Query>{{text}, {text, {"All"}}}, 10);
    for (std::size_t i = 0; i < found[0].hits.size(); ++i)
      EXPECT_NEAR(found[0].hits[i].score, found[1].hits.at(i).score, 1e-6);
    EXPECT_TRUE(found[0].hits.size() == 10 || found[1].hits.at(found[0].hits.size()).score == 0)
        << text;
  }
}

TEST_F(Indexing, AddingAgainChangesOnlyWhatChanged) {
  const auto counts = [&] {
    const IndexChanges changes = add();
    return std::array{changes.added, changes.unchanged, changes.removed};
  };
  docs.write("c.jsonl", row("a", "Tea is hot.") + row("b", "Tea is wet."));
  docs.write("note.md", "Tea is green.");
  EXPECT_THAT(counts(), ElementsAre(3, 0, 0));
  const auto written = fs::last_write_time(index / "passages/meta.json");
  EXPECT_THAT(counts(), ElementsAre(0, 3, 0));
  EXPECT_EQ(fs::last_write_time(index / "passages/meta.json"), written);

  docs.write("c.jsonl", row("a", "Tea is hot.") + row("b", "Sand is dry."));
  fs::remove(docs.path() / "note.md");
  EXPECT_THAT(counts(), ElementsAre(1, 1, 2));
  EXPECT_THAT(sources({"tea"}), ElementsAre("a"));
  EXPECT_EQ(describe_index(index).documents, 2);
}

TEST_F(Indexing, AFileThatBreaksKeepsItsDocuments) {
  fs::copy(sample_document("a.pdf"), docs.path());
  add();
  docs.write("a.pdf", "%PDF-1.7 cut");
  docs.write("b.md", "Other.");
  EXPECT_EQ(add().faults.files, 1);
  EXPECT_EQ(add().faults.files, 1);
  EXPECT_EQ(find({"revenue"}).hits.at(0).excerpt.start.page, 2);
}

TEST_F(Indexing, RemovesFoldersAndIds) {
  docs.write("c.jsonl", row("a", "Tea is hot.") + row("b", "Tea is wet."));
  docs.write("sub/one.md", "Tea.");
  docs.write("sub2/two.md", "Tea.");
  add();
  {
    IndexWriter writer(IndexFolder::open(index), {});
    EXPECT_TRUE(writer.remove(docs.path() / "sub/"));
    EXPECT_TRUE(writer.remove("a"));
    EXPECT_FALSE(writer.remove("nothing"));
    EXPECT_EQ(writer.commit().removed, 2);
  }
  EXPECT_THAT(sources({"tea"}), testing::UnorderedElementsAre("b", "two.md"));
  EXPECT_EQ(add().added, 2);
}

TEST_F(Indexing, RefusesAFolderThatIsNotItsOwn) {
  docs.write("a.md", "Tea.");
  EXPECT_THAT(error_of([&] { IndexFolder::open_or_create(docs.path()); }),
              HasSubstr("not an empty folder"));
  EXPECT_THAT(error_of([&] { find({"tea"}); }), HasSubstr("assay index add"));
  add();
  EXPECT_THAT(error_of([&] { find({"tea"}, {.dense = true}); }), HasSubstr("no vectors"));
  home.write("index/assay-index.json", R"({"format": "assay-index", "version": 2})");
  EXPECT_THAT(error_of([&] { find({"tea"}); }), AllOf(HasSubstr("format 2"), HasSubstr("upgrade")));
}

TEST_F(Indexing, LeavesTheUsersFilesInItsFolderAlone) {
  docs.write("c.jsonl", row("a", "Tea is hot."));
  add({.dense = true});
  const std::vector<fs::path> own = {home.write("index/vectors-intro.md", "Mine."),
                                     home.write("index/docs/vectors-2.md", "Mine."),
                                     home.write("index/docs/draft.partial", "Mine.")};
  docs.write("c.jsonl", row("b", "Snow is white."));
  add();
  for (const fs::path& file : own) EXPECT_TRUE(fs::exists(file)) << file;
}

TEST_F(Indexing, VectorsFindWhatSharesNoWord) {
  const std::string kept = row("car", "The automobile would not start.", "A") +
                           row("soup", "Leeks make a fine soup.", "B");
  docs.write("c.jsonl", kept + row("rain", "It rained all week.", "C"));
  add();
  const Query query{"my vehicle broke down"};
  EXPECT_THAT(sources(query), IsEmpty());
  EXPECT_EQ(add({.dense = true}).embedded_passages, 3);
  EXPECT_EQ(describe_index(index).embedder, default_embedder);
  EXPECT_EQ(sources(query).at(0), "car");
  EXPECT_EQ(sources(query, {.reranker = default_reranker}).at(0), "car");
  EXPECT_THAT(sources({query.text, {"B"}}), ElementsAre("soup"));

  docs.write("c.jsonl", kept + row("snow", "A blizzard closed the pass.", "C"));
  EXPECT_EQ(add().embedded_passages, 1);
  EXPECT_EQ(sources({"winter storm"}).at(0), "snow");
  EXPECT_EQ(sources(query).size(), 3);
  EXPECT_THAT(error_of([&] { add({.embedder = "other/model"}); }), HasSubstr(default_embedder));
}

TEST_F(Indexing, NoticesAnotherModelUnderTheSameName) {
  const fs::path model = home.path() / "model";
  fs::copy(tiny_model("bert"), model);
  docs.write("a.md", "Tea.");
  add({.embedder = model});
  EXPECT_EQ(sources({"x"}).size(), 1);
  fs::copy(tiny_model("roberta"), model,
           fs::copy_options::overwrite_existing | fs::copy_options::recursive);
  EXPECT_THAT(error_of([&] { find({"x"}); }), HasSubstr("no longer the model"));
}

TEST(IndexFormat, Version1StillOpens) {
  const ScratchFolder copy;
  fs::copy(source_folder / "tests/fixtures/index-v1", copy.path(), fs::copy_options::recursive);
  const std::vector<Query> queries = {{"revenues", {"orla works"}}, {"how much money came in"}};
  const std::vector<Found> by_words = Index(copy.path(), {.dense = false}, {}).search(queries, 1);
  EXPECT_TRUE(by_words[0].has_title);
  EXPECT_THAT(by_words[0].hits.at(0).excerpt.text, HasSubstr("$512 million"));
  EXPECT_EQ(Index(copy.path(), {}, {}).search(queries, 1)[1].hits.at(0).excerpt.start.page, 2);
  IndexWriter writer(IndexFolder::open(copy.path()), {});
  EXPECT_TRUE(writer.remove("a.pdf"));
  EXPECT_EQ(writer.commit().removed, 1);
  EXPECT_EQ(describe_index(copy.path()).passages, 0);
}

TEST(Vectors, SealedShardsAreSearchedAndPruned) {
  const ScratchFolder folder;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test repeats itself
  std::vector<std::uint64_t> ids(700);
  std::vector<std::vector<float>> vectors(ids.size(), std::vector<float>(64));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ids[i] = i;
    for (float& value : vectors[i]) value = random() % 2 == 0 ? 0.125F : -0.125F;
  }
  for (const std::size_t first : {0, 350}) {
    VectorWriter writer(folder.path(), 64, /*shard_size=*/256);
    writer.add(std::span(ids).subspan(first, 350), std::span(vectors).subspan(first, 350));
    writer.save();
  }
  const auto nearest = [&](std::size_t i, std::span<const std::uint64_t> among = {}) {
    return VectorReader(folder.path(), 64).nearest(vectors[i], 1, among).at(0).id;
  };
  for (const std::size_t i : {3, 400, 699}) EXPECT_EQ(nearest(i), i);
  EXPECT_EQ(nearest(3, std::span(ids).subspan(9, 1)), 9);
  VectorWriter(folder.path(), 64, 256).keep_only(std::span(ids).subspan(10, 680));
  EXPECT_NE(nearest(3), 3);
  EXPECT_NE(nearest(699), 699);
  EXPECT_EQ(nearest(400), 400);
}

TEST(Excerpts, HoldEveryPassageAtItsPlace) {
  Document document{.source = "a", .title = "T", .text = "# Café\n\n| Year | Sales |\n|---|---|\n"};
  for (int i = 0; i < 200; ++i) document.text += "| " + std::to_string(1800 + i) + " | é |\n";
  document.text += "\n## More\n\n" + std::string(5000, 'x') + "\n\nEnd.";
  std::vector<Passage> pieces;
  for (const Document& excerpt : cut_into_excerpts(document)) {
    const Document stored = unpack_excerpt(pack_excerpt(excerpt));
    EXPECT_LE(stored.text.size(), 1200);
    EXPECT_THAT(readable_text(stored), HasSubstr("Café"));
    std::ranges::copy(passages_of(stored), std::back_inserter(pieces));
  }
  const auto same = [](const Passage& a, const Passage& b) {
    return a.text == b.text && a.place.code_point == b.place.code_point &&
           a.place.line == b.place.line;
  };
  EXPECT_TRUE(std::ranges::equal(pieces, passages_of(document), same));
}

}  // namespace
}  // namespace assay::test
