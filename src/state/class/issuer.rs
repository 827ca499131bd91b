//! Issues a student's codes, with the browser's tag and a count that orders them.

use super::code::{AnswerCodec, Stamp};
use crate::core::models::Curve;

/// The last code that was issued for the exercises with `nonce`.
#[derive(Clone, Debug, PartialEq)]
struct IssuedCode {
    nonce: u16,
    count: u32,
    code: String,
}

/// The state that a student's browser stores between hand-ins. It holds no name.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeIssuer {
    browser_tag: u16,
    issued: Vec<IssuedCode>,
}

impl CodeIssuer {
    /// `browser_tag` must be random.
    pub fn new(browser_tag: u16) -> Self {
        Self { browser_tag, issued: Vec::new() }
    }

    /// Parses the output of `serialise`. `None` if `text` is damaged, since counts would restart.
    pub fn parse(text: &str) -> Option<Self> {
        let parse_line = |line: &str| {
            let mut fields = line.split(' ');
            let (nonce, count) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
            Some(IssuedCode { nonce, count, code: fields.next()?.into() })
        };
        let mut lines = text.lines();
        let browser_tag = lines.next()?.parse().ok()?;
        Some(Self { browser_tag, issued: lines.map(parse_line).collect::<Option<_>>()? })
    }

    pub fn serialise(&self) -> String {
        let mut text = self.browser_tag.to_string();
        for IssuedCode { nonce, count, code } in &self.issued {
            text += &format!("\n{nonce} {count} {code}");
        }
        text
    }

    /// Returns the code for `curve`. Its count increases unless `curve` is also the last one issued.
    pub fn issue_code(&mut self, codec: &AnswerCodec, curve: &Curve) -> String {
        let encode = |count| codec.encode(curve, Stamp { browser_tag: self.browser_tag, count });
        let count = match self.issued.iter().find(|last| last.nonce == codec.nonce) {
            Some(last) if last.code == encode(last.count) => last.count,
            Some(last) => last.count.saturating_add(1),
            None => 1,
        };
        let code = encode(count);
        self.issued.retain(|last| last.nonce != codec.nonce);
        self.issued.push(IssuedCode { nonce: codec.nonce, count, code: code.clone() });
        code
    }
}
