//! Jinja, with the settings and helpers that transformers gives a chat template.

use crate::{Text, TextSink};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Serde, Value};
use minijinja::{Environment, Error, ErrorKind};
use serde_json::Value as Json;
use std::ffi::CString;

fn failure(message: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.to_string())
}

/// As Python's `json.dumps` spaces it.
fn dump(value: &Json, indent: Option<usize>, depth: usize) -> String {
    let inner = |item| dump(item, indent, depth + 1);
    let (items, open, close): (Vec<String>, _, _) = match value {
        Json::Array(items) if !items.is_empty() => (items.iter().map(inner).collect(), '[', ']'),
        Json::Object(entries) if !entries.is_empty() => {
            let entry =
                |(key, item): (&String, _)| format!("{}: {}", Json::from(&**key), inner(item));
            (entries.iter().map(entry).collect(), '{', '}')
        }
        _ => return value.to_string(),
    };
    let Some(width) = indent else {
        return format!("{open}{}{close}", items.join(", "));
    };
    let [outside, inside] = [depth, depth + 1].map(|level| " ".repeat(width * level));
    let items = items.join(&format!(",\n{inside}"));
    format!("{open}\n{inside}{items}\n{outside}{close}")
}

fn tojson(value: &Value, options: Kwargs) -> Result<String, Error> {
    let json = serde_json::to_value(value).map_err(failure)?;
    Ok(dump(&json, options.get("indent")?, 0))
}

fn strftime_now(format: &str) -> Result<String, Error> {
    let format = CString::new(format).map_err(failure)?;
    let mut text = [0u8; 256];
    let size = unsafe {
        let mut parts = std::mem::zeroed();
        libc::localtime_r(&libc::time(std::ptr::null_mut()), &mut parts);
        libc::strftime(
            text.as_mut_ptr().cast(),
            text.len(),
            format.as_ptr(),
            &parts,
        )
    };
    Ok(String::from_utf8_lossy(&text[..size]).into_owned())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_template_new(
    source: Text,
    on_error: TextSink,
) -> *mut Environment<'static> {
    on_error.boxing(|| {
        let mut jinja = Environment::new();
        jinja.set_syntax(
            SyntaxConfig::builder()
                .trim_blocks(true)
                .lstrip_blocks(true)
                .build()?,
        );
        jinja.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        jinja.add_filter("tojson", tojson);
        // MiniJinja's own test passes none, and Jinja's does not.
        jinja.add_test("iterable", |value: &Value| {
            !value.is_none() && value.try_iter().is_ok()
        });
        jinja.add_function("strftime_now", strftime_now);
        jinja.add_function("raise_exception", |message: &str| {
            Err::<(), _>(failure(message))
        });
        jinja.add_template_owned("template", unsafe { source.as_str() }?.to_owned())?;
        Ok(jinja)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_template_free(jinja: *mut Environment<'static>) {
    drop(unsafe { Box::from_raw(jinja) });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bridge_template_render(
    jinja: &Environment<'static>,
    variables: Text,
    on_text: TextSink,
    on_error: TextSink,
) -> bool {
    on_error.succeeds(|| {
        let variables: Json = serde_json::from_slice(unsafe { variables.as_bytes() })?;
        on_text.send(&jinja.get_template("template")?.render(Serde(&variables))?);
        Ok(())
    })
}
