use crate::{Text, TextSink, slice_at};
use std::ffi::c_void;
use tokenizers::Tokenizer;

#[repr(C)]
struct Token {
    id: u32,
    type_id: u32,
    from_template: bool,
    begin: usize,
    end: usize,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_tokenizer_new(
    json: Text,
    matches_specials: bool,
    on_error: TextSink,
) -> *mut Tokenizer {
    // assay's own threads do the parallel work, so that --threads holds.
    tokenizers::parallelism::set_parallelism(false);
    on_error.boxing(|| {
        let mut tokenizer = Tokenizer::from_bytes(unsafe { json.as_str() }?)?;
        tokenizer.with_truncation(None)?.with_padding(None);
        tokenizer.set_encode_special_tokens(!matches_specials);
        Ok(tokenizer)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_tokenizer_free(tokenizer: *mut Tokenizer) {
    drop(unsafe { Box::from_raw(tokenizer) });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_tokenizer_encode(
    tokenizer: &Tokenizer,
    first: Text,
    second: Option<&Text>,
    with_template: bool,
    with_offsets: bool,
    context: *mut c_void,
    on_token: extern "C" fn(*mut c_void, Token),
    on_error: TextSink,
) -> bool {
    on_error.succeeds(|| {
        let first = unsafe { first.as_str() }?;
        let encoding = match second {
            Some(text) => {
                tokenizer.encode_fast((first, unsafe { text.as_str() }?), with_template)?
            }
            None if with_offsets => tokenizer.encode(first, with_template)?,
            None => tokenizer.encode_fast(first, with_template)?,
        };
        for (index, &id) in encoding.get_ids().iter().enumerate() {
            let token = Token {
                id,
                type_id: encoding.get_type_ids()[index],
                from_template: encoding.get_special_tokens_mask()[index] == 1,
                begin: encoding.get_offsets()[index].0,
                end: encoding.get_offsets()[index].1,
            };
            on_token(context, token);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_tokenizer_decode(
    tokenizer: &Tokenizer,
    ids: *const u32,
    count: usize,
    with_specials: bool,
    on_text: TextSink,
    on_error: TextSink,
) -> bool {
    on_error.succeeds(|| {
        on_text.send(&tokenizer.decode(unsafe { slice_at(ids, count) }, !with_specials)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn bridge_tokenizer_specials(
    tokenizer: &Tokenizer,
    context: *mut c_void,
    on_special: extern "C" fn(*mut c_void, u32, Text),
) {
    for (id, token) in tokenizer.get_added_tokens_decoder() {
        if token.special {
            on_special(context, id, Text::of(&token.content));
        }
    }
}
