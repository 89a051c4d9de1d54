//! The derive's message about padding. It is put together at compile time, where `format!` cannot run.

#[derive(Debug)]
pub struct Advice {
    bytes: [u8; 512],
    len: usize,
}

pub const fn padding_advice(field: &str, gap: usize) -> Advice {
    let mut advice = Advice {
        bytes: [0; 512],
        len: 0,
    };
    advice.push(b"the struct has hidden padding; after `");
    advice.push(field.as_bytes());
    advice.push(b"`, add the field `_after_");
    advice.push(field.as_bytes());
    advice.push(b": [u8; ");
    advice.push_number(gap);
    advice.push(b"]`");
    advice
}

impl Advice {
    const fn push(&mut self, text: &[u8]) {
        if let Some((room, _)) = self
            .bytes
            .split_at_mut(self.len)
            .1
            .split_at_mut_checked(text.len())
        {
            room.copy_from_slice(text);
            self.len += text.len();
        }
    }

    const fn push_number(&mut self, number: usize) {
        if number >= 10 {
            self.push_number(number / 10);
        }
        self.push(&[b'0' + (number % 10) as u8]);
    }

    pub const fn as_str(&self) -> &str {
        match std::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => "the struct has hidden padding",
        }
    }
}
