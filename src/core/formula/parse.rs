//! Recursive-descent parser from tokens to an `Expression`.

use std::ops::Range;

use super::column_input::ColumnInput;
use super::error::{FormulaErrorKind, ParseResult, reject_range};
use super::expression::{
    Expression, Function, Grammar, MAX_LENGTH, MAX_NESTING, MAX_PARAMETERS, Operator,
};
use super::identifiers::Identifier;
use super::lexer::{Token, TokenKind};

pub struct ParsedFormula {
    pub expression: Expression,
    /// The name of each `Expression::Parameter`.
    pub parameters: Vec<String>,
    /// The source of each `Expression::Input`, in a column formula.
    pub inputs: Vec<ColumnInput>,
    pub ambiguous_divisors: Vec<AmbiguousDivisor>,
}

/// A division whose extent has another plausible reading. Positions are in characters.
pub enum AmbiguousDivisor {
    /// The factors from this position on were read as part of the divisor.
    Included(usize),
    /// Only the first of the factors in this range was read as the divisor.
    Excluded(Range<usize>),
    /// The quotient in this range could be an exponent or an argument, as in `e^-x/b`.
    Detached(Range<usize>),
}

struct Parser {
    tokens: Vec<Token>,
    grammar: Grammar,
    position: usize,
    depth: usize,
    /// True directly inside `|…|`, where a bar after an operand is the closing delimiter.
    is_within_bars: bool,
    /// True anywhere inside the argument of sin, cos or tan.
    is_within_angle: bool,
    /// The last unbracketed exponent or argument that could be a numerator: its range, and whether
    /// it has an input.
    bare_operand: Option<(Range<usize>, bool)>,
    ambiguous_divisors: Vec<AmbiguousDivisor>,
    parameters: Vec<String>,
    inputs: Vec<ColumnInput>,
}

/// Returns the characters of `text`, or rejects more than `MAX_LENGTH` of them.
pub(crate) fn collect_characters(text: &str) -> ParseResult<Vec<char>> {
    let characters: Vec<char> = text.chars().take(MAX_LENGTH + 1).collect();
    if characters.len() > MAX_LENGTH {
        return reject_range(MAX_LENGTH..MAX_LENGTH + 1, FormulaErrorKind::TooLong);
    }
    Ok(characters)
}

/// Names in `parameters` get the lowest indices. Others follow in order of first appearance.
pub(crate) fn parse_tokens(
    tokens: Vec<Token>,
    grammar: Grammar,
    parameters: &[&str],
) -> ParseResult<ParsedFormula> {
    let mut parser = Parser {
        tokens,
        grammar,
        position: 0,
        depth: 0,
        is_within_bars: false,
        is_within_angle: false,
        bare_operand: None,
        ambiguous_divisors: Vec::new(),
        parameters: parameters.iter().map(|&name| name.into()).collect(),
        inputs: Vec::new(),
    };
    if *parser.peek() == TokenKind::End {
        return reject_range(parser.range(), FormulaErrorKind::Empty);
    }
    let expression = parser.parse_sum()?;
    if *parser.peek() != TokenKind::End {
        return parser.reject_token();
    }
    let Parser { parameters, inputs, ambiguous_divisors, .. } = parser;
    Ok(ParsedFormula { expression, parameters, inputs, ambiguous_divisors })
}

pub(super) fn find_or_insert<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    let index = list.iter().position(|other| *other == item);
    index.unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn is_whole_number(expression: &Expression) -> bool {
    matches!(expression, Expression::Number(value) if value.fract() == 0.0)
}

/// Whether the last factor of `product` is a whole number that is not an exponent or a divisor.
fn ends_with_whole_number(product: &Expression) -> bool {
    match product {
        Expression::Binary(Operator::Multiply, _, last) | Expression::Negate(last) => {
            ends_with_whole_number(last)
        }
        _ => is_whole_number(product),
    }
}

impl Parser {
    fn peek(&self) -> &TokenKind {
        &self.tokens[self.position].kind
    }

    fn range(&self) -> Range<usize> {
        self.tokens[self.position].range.clone()
    }

    fn previous(&self) -> &Token {
        &self.tokens[self.position - 1]
    }

    fn consume(&mut self, symbol: TokenKind) -> bool {
        let is_next = *self.peek() == symbol;
        self.position += usize::from(is_next);
        is_next
    }

    fn consume_operator(&mut self, choices: [Operator; 2]) -> Option<Operator> {
        let mut choices = choices.into_iter();
        choices.find(|&operator| self.consume(TokenKind::Operator(operator)))
    }

    fn reject_token<T>(&self) -> ParseResult<T> {
        let kind = match self.peek() {
            TokenKind::Close(_) => FormulaErrorKind::UnopenedBracket,
            _ => FormulaErrorKind::UnexpectedToken,
        };
        reject_range(self.range(), kind)
    }

    fn parse_nested(
        &mut self,
        parse_inner: &dyn Fn(&mut Self) -> ParseResult<Expression>,
    ) -> ParseResult<Expression> {
        if self.depth == MAX_NESTING {
            return reject_range(self.previous().range.clone(), FormulaErrorKind::NestingTooDeep);
        }
        self.depth += 1;
        let expression = parse_inner(self);
        self.depth -= 1;
        expression
    }

    /// Parses unary signs, which apply to the whole result of `parse_inner`: −x² is −(x²).
    fn parse_signed(
        &mut self,
        parse_inner: &dyn Fn(&mut Self) -> ParseResult<Expression>,
    ) -> ParseResult<Expression> {
        let Some(sign) = self.consume_operator([Operator::Add, Operator::Subtract]) else {
            return parse_inner(self);
        };
        let expression = self.parse_nested(&|parser| parser.parse_signed(parse_inner))?;
        Ok(match sign {
            Operator::Subtract => Expression::Negate(expression.into()),
            _ => expression,
        })
    }

    fn parse_sum(&mut self) -> ParseResult<Expression> {
        let mut expression = self.parse_signed(&Self::parse_product)?;
        while let Some(operator) = self.consume_operator([Operator::Add, Operator::Subtract]) {
            expression = Expression::new_binary(
                operator,
                expression,
                self.parse_signed(&Self::parse_product)?,
            );
        }
        Ok(expression)
    }

    fn parse_product(&mut self) -> ParseResult<Expression> {
        let mut expression = self.parse_power()?;
        // The start of a divisor that the following implicit factors could belong to.
        let mut divisor_start = None;
        loop {
            if !self.is_at_factor()
                && let Some(start) = divisor_start.take()
            {
                let range = start..self.previous().range.end;
                self.ambiguous_divisors.push(AmbiguousDivisor::Excluded(range));
            }
            expression = match self.consume_operator([Operator::Multiply, Operator::Divide]) {
                Some(Operator::Divide) if self.grammar == Grammar::V2 => {
                    let start = self.range().start;
                    let has_whole_numerator = ends_with_whole_number(&expression);
                    let slash_start = self.previous().range.start;
                    let numerator =
                        self.bare_operand.take().filter(|(range, _)| range.end == slash_start);
                    let divisor =
                        self.parse_signed(&|parser| parser.parse_divisor(has_whole_numerator))?;
                    if let Some((range, has_input)) = numerator
                        && !(has_input && divisor.has_input())
                    {
                        let range = range.start..self.previous().range.end;
                        self.ambiguous_divisors.push(AmbiguousDivisor::Detached(range));
                    }
                    // `1/2 x` has only one usual reading.
                    let is_coefficient =
                        has_whole_numerator && is_whole_number(&divisor) && !self.is_adjacent();
                    divisor_start = (self.is_at_factor() && !is_coefficient).then_some(start);
                    Expression::new_binary(Operator::Divide, expression, divisor)
                }
                Some(operator) => Expression::new_binary(
                    operator,
                    expression,
                    self.parse_signed(&Self::parse_power)?,
                ),
                None if self.is_at_factor() => self.parse_implicit_product(expression)?,
                None => return Ok(expression),
            };
        }
    }

    /// Parses the factors that touch after `/`, unless the first completes a fraction such as 1/2.
    fn parse_divisor(&mut self, has_whole_numerator: bool) -> ParseResult<Expression> {
        let is_unbracketed = matches!(self.peek(), TokenKind::Number(_));
        let mut divisor = self.parse_power()?;
        let is_coefficient = has_whole_numerator && is_unbracketed && is_whole_number(&divisor);
        let first_factor_end = self.previous().range.end;
        while !is_coefficient && self.is_at_factor() && self.is_adjacent() {
            divisor = self.parse_implicit_product(divisor)?;
        }
        if self.previous().range.end > first_factor_end {
            self.ambiguous_divisors.push(AmbiguousDivisor::Included(first_factor_end));
        }
        Ok(divisor)
    }

    /// Whether no space separates the next token from the previous one.
    fn is_adjacent(&self) -> bool {
        self.previous().range.end == self.range().start
    }

    fn is_at_factor(&self) -> bool {
        match self.peek() {
            TokenKind::Number(_) | TokenKind::Identifier(_) | TokenKind::Open(_) => true,
            TokenKind::Bar => !self.is_within_bars,
            TokenKind::Operator(_)
            | TokenKind::Superscript(_)
            | TokenKind::Close(_)
            | TokenKind::DegreeMark
            | TokenKind::RadianMark
            | TokenKind::End => false,
        }
    }

    /// Parses the next factor and multiplies `left` by it, for a product without an operator.
    fn parse_implicit_product(&mut self, left: Expression) -> ParseResult<Expression> {
        if let (TokenKind::Number(_), TokenKind::Number(_)) = (&self.previous().kind, self.peek()) {
            let range = self.previous().range.start..self.range().end;
            return reject_range(range, FormulaErrorKind::MissingOperator);
        }
        Ok(Expression::new_binary(Operator::Multiply, left, self.parse_power()?))
    }

    /// Parses an unbracketed argument: `2x` in `sin 2x`, or `kx` in `e^kx`.
    fn parse_bare_product(&mut self, crosses_spaces: bool) -> ParseResult<Expression> {
        let is_bracketed = matches!(self.peek(), TokenKind::Open(_) | TokenKind::Bar);
        let mut expression = self.parse_power()?;
        loop {
            let is_adjacent = self.is_adjacent();
            let is_factor = match self.peek() {
                TokenKind::Identifier(Identifier::Function(_) | Identifier::E) => false,
                TokenKind::Number(_) | TokenKind::Identifier(_) => is_adjacent || crosses_spaces,
                // The bracket is part of the argument in `sin b(x − c)`, but not in `sin x(1 + x)`.
                TokenKind::Open(_) => is_adjacent && !expression.has_input(),
                _ => false,
            };
            if is_bracketed || !is_factor {
                return Ok(expression);
            }
            expression = self.parse_implicit_product(expression)?;
        }
    }

    fn parse_power(&mut self) -> ParseResult<Expression> {
        let mut base = self.parse_atom()?;
        if self.consume(TokenKind::DegreeMark) {
            // A name that touches the mark is part of another unit, as in 20°C.
            let is_other_unit =
                self.is_adjacent() && matches!(self.peek(), TokenKind::Identifier(_));
            if !self.is_within_angle || is_other_unit {
                let range = self.previous().range.clone();
                return reject_range(range, FormulaErrorKind::MisplacedDegreeMark);
            }
            base = Expression::Call(Function::DegreeMark, base.into());
        }
        Ok(match self.parse_exponent(base == Expression::E)? {
            // e¹ is how a model writes Euler's number, since e alone is a parameter.
            Some(Expression::Number(1.0)) if base == Expression::E => base,
            Some(exponent) => Expression::new_binary(Operator::Power, base, exponent),
            None => base,
        })
    }

    fn parse_exponent(&mut self, is_base_e: bool) -> ParseResult<Option<Expression>> {
        if let TokenKind::Superscript(value) = *self.peek() {
            self.position += 1;
            return Ok(Some(Expression::from_number(value)));
        }
        if !self.consume(TokenKind::Operator(Operator::Power)) {
            return Ok(None);
        }
        let unsigned = |parser: &mut Self| match is_base_e {
            true => parser.parse_bare_product(false),
            false => parser.parse_power(),
        };
        let start = self.range().start;
        let exponent = self.parse_nested(&|parser| parser.parse_signed(&unsigned))?;
        if is_base_e
            || exponent.has_input()
            || exponent.as_literal().is_some_and(|value| value.abs() == 1.0)
        {
            self.record_bare_operand(start, &exponent);
        }
        Ok(Some(exponent))
    }

    /// Records `operand`, which was just parsed from `start`, unless a bracket ends it.
    fn record_bare_operand(&mut self, start: usize, operand: &Expression) {
        let last = self.previous();
        let is_bare = !matches!(last.kind, TokenKind::Close(_) | TokenKind::Bar);
        self.bare_operand = is_bare.then(|| (start..last.range.end, operand.has_input()));
    }

    fn parse_atom(&mut self) -> ParseResult<Expression> {
        let Token { kind: symbol, range } = self.tokens[self.position].clone();
        self.position += 1;
        Ok(match symbol {
            TokenKind::Number(value) => Expression::Number(value),
            TokenKind::Identifier(Identifier::Pi) => Expression::Pi,
            TokenKind::Identifier(Identifier::E) => Expression::E,
            TokenKind::Identifier(Identifier::X) => Expression::Input(0),
            TokenKind::Identifier(Identifier::Column(input)) => {
                Expression::Input(find_or_insert(&mut self.inputs, input))
            }
            TokenKind::Identifier(Identifier::Parameter(name)) => {
                match find_or_insert(&mut self.parameters, name) {
                    MAX_PARAMETERS => {
                        return reject_range(range, FormulaErrorKind::TooManyParameters);
                    }
                    index => Expression::Parameter(index),
                }
            }
            TokenKind::Identifier(Identifier::Function(function)) => {
                self.parse_call(function, range)?
            }
            TokenKind::Open(closer) => self.parse_bracketed(TokenKind::Close(closer), range)?,
            TokenKind::Bar => {
                Expression::Call(Function::Abs, self.parse_bracketed(TokenKind::Bar, range)?.into())
            }
            TokenKind::End => {
                let last = self.tokens[self.position - 2].range.clone();
                return reject_range(last, FormulaErrorKind::UnexpectedEnd);
            }
            TokenKind::Operator(_)
            | TokenKind::Superscript(_)
            | TokenKind::Close(_)
            | TokenKind::DegreeMark
            | TokenKind::RadianMark => {
                return reject_range(range, FormulaErrorKind::MissingOperand);
            }
        })
    }

    fn parse_bracketed(
        &mut self,
        closer: TokenKind,
        opener: Range<usize>,
    ) -> ParseResult<Expression> {
        let outer = std::mem::replace(&mut self.is_within_bars, closer == TokenKind::Bar);
        let mut expression = self.parse_nested(&Self::parse_sum)?;
        if self.consume(TokenKind::RadianMark) {
            expression = Expression::Call(Function::RadianMark, expression.into());
        }
        self.is_within_bars = outer;
        if self.consume(closer) {
            return Ok(expression);
        }
        match self.peek() {
            TokenKind::End | TokenKind::Close(_) => {
                reject_range(opener, FormulaErrorKind::UnclosedBracket)
            }
            _ => self.reject_token(),
        }
    }

    fn parse_call(&mut self, function: Function, name: Range<usize>) -> ParseResult<Expression> {
        let exponent = self.parse_exponent(false)?;
        if !matches!(exponent, None | Some(Expression::Number(_))) {
            return reject_range(
                name.start..self.previous().range.end,
                FormulaErrorKind::InvalidFunctionExponent,
            );
        }
        let is_root = matches!(function, Function::Sqrt | Function::Cbrt);
        let start = self.range().start;
        let was_within_angle = self.is_within_angle;
        self.is_within_angle |= function.is_trigonometric();
        let argument = match self.peek() {
            TokenKind::Open(_) => self.parse_atom()?,
            _ => self.parse_nested(&|parser| {
                parser.parse_signed(&|parser| parser.parse_bare_product(!is_root))
            })?,
        };
        self.is_within_angle = was_within_angle;
        self.record_bare_operand(start, &argument);
        let call = Expression::Call(function, argument.into());
        Ok(match exponent {
            Some(exponent) => Expression::new_binary(Operator::Power, call, exponent),
            None => call,
        })
    }
}
