use crate::Text;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

#[repr(u8)]
enum EventKind {
    Start,
    End,
    Text,
    InlineCode,
    Html,
    FootnoteReference,
    LineBreak,
    Other,
}

#[repr(u8)]
#[derive(Clone, Copy)]
enum TagKind {
    Other,
    Heading,
    FencedCode,
    IndentedCode,
    HtmlBlock,
    List,
    Item,
    Footnote,
    TableHead,
    TableRow,
    TableCell,
    Emphasis,
    Strong,
    Strikethrough,
    Link,
    Image,
    FrontMatter,
}

#[repr(C)]
struct MarkdownEvent {
    event: EventKind,
    tag: TagKind,
    level: u8,
    begin: usize,
    end: usize,
    text: Text,
}

const NO_TAG: (TagKind, u8) = (TagKind::Other, 0);

fn kind_and_level(tag: &Tag) -> (TagKind, u8) {
    let kind = match tag {
        Tag::Heading { level, .. } => return (TagKind::Heading, *level as u8),
        Tag::List(first_number) => return (TagKind::List, first_number.is_some().into()),
        Tag::CodeBlock(CodeBlockKind::Fenced(_)) => TagKind::FencedCode,
        Tag::CodeBlock(CodeBlockKind::Indented) => TagKind::IndentedCode,
        Tag::HtmlBlock => TagKind::HtmlBlock,
        Tag::Item => TagKind::Item,
        Tag::FootnoteDefinition(_) => TagKind::Footnote,
        Tag::TableHead => TagKind::TableHead,
        Tag::TableRow => TagKind::TableRow,
        Tag::TableCell => TagKind::TableCell,
        Tag::Emphasis => TagKind::Emphasis,
        Tag::Strong => TagKind::Strong,
        Tag::Strikethrough => TagKind::Strikethrough,
        Tag::Link { .. } => TagKind::Link,
        Tag::Image { .. } => TagKind::Image,
        Tag::MetadataBlock(_) => TagKind::FrontMatter,
        _ => TagKind::Other,
    };
    (kind, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_markdown_walk(
    source: Text,
    context: *mut c_void,
    on_event: extern "C" fn(*mut c_void, &MarkdownEvent),
) -> bool {
    let Ok(source) = (unsafe { source.as_str() }) else {
        return false;
    };
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut open_tags = Vec::new();
    let mut events = Parser::new_ext(source, options).into_offset_iter();
    // The parser has panicked on odd lists. The caller reads what is left as plain words.
    while let Ok(Some((event, range))) = panic::catch_unwind(AssertUnwindSafe(|| events.next())) {
        let (kind, (tag, level), text) = match &event {
            Event::Start(tag) => {
                open_tags.push(kind_and_level(tag));
                (EventKind::Start, kind_and_level(tag), "")
            }
            Event::End(_) => (EventKind::End, open_tags.pop().unwrap_or(NO_TAG), ""),
            Event::Text(text) => (EventKind::Text, NO_TAG, &**text),
            Event::Code(text) => (EventKind::InlineCode, NO_TAG, &**text),
            Event::Html(text) | Event::InlineHtml(text) => (EventKind::Html, NO_TAG, &**text),
            Event::FootnoteReference(name) => (EventKind::FootnoteReference, NO_TAG, &**name),
            Event::SoftBreak | Event::HardBreak => (EventKind::LineBreak, NO_TAG, ""),
            _ => (EventKind::Other, NO_TAG, ""),
        };
        let event = MarkdownEvent {
            event: kind,
            tag,
            level,
            begin: range.start,
            end: range.end,
            text: Text::of(text),
        };
        on_event(context, &event);
    }
    true
}
