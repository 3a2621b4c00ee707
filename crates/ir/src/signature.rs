//! Compares a call with its callee, since LLVM does not inline one whose types disagree.

use wavestart_abi::Span;

use crate::lexer::Kind;
use crate::module::Module;
use crate::parser::Parser;

impl Module<'_> {
    /// The return and parameter types of the definition or call at `span`, without blanks.
    fn signature(&mut self, span: Span) -> Option<Vec<String>> {
        let mut parser = Parser::new(&self.source[..span.end as usize], span.into());
        if parser.peek().kind == Kind::Mark(b'=') {
            parser.advance();
        }
        let mut types = Vec::new();
        let mut closer = b'(';
        while parser.token.kind != Kind::End && !(closer == b',' && parser.at(b')')) {
            while !parser.at_type() && parser.token.kind != Kind::End {
                parser.skip_item().ok()?;
            }
            let start = parser.token.span;
            self.types.parse(&mut parser).ok()?;
            types.push(parser.text_since(start).split_whitespace().collect::<String>());
            while !parser.eat(closer) && !parser.at(b')') && parser.token.kind != Kind::End {
                parser.skip_item().ok()?;
            }
            closer = b',';
        }
        // A call that spells out the whole function type is to a variadic function.
        (!types.first()?.contains("...")).then_some(types)
    }

    pub fn agrees_with_callee(&mut self, call: Span, callee: Span) -> bool {
        self.signature(call).zip(self.signature(callee)).is_none_or(|(call, callee)| call == callee)
    }
}
