version: 1
defaults: {type: CRYPTO, boundary: word, score: 0.98}
terms:
  base58: '[1-9A-HJ-NP-Za-km-z]'
rules:
  - id: card
    type: CREDIT_CARD
    description: Payment card number in an issuer's range, with its Luhn digit
    trigger: digits
    pattern: '[2-9]\d{3}(?:(?: {1,2}\d{4}){3}(?: \d{3}\b)?|(?:-\d{4}){3}(?:-\d{3})?|(?:\.\d{4}){3}|(?: - \d{4}){3}|(?:[ \n\x{200b}]{1,6}\d{4}){3}|[ -]\d{6}[ -]\d{4,5}|\d{9,15}|\d\d \d{13}|(?:[ -]\d{4}){2}[ -]\d{1,3})|(?:50|5[6-8]|6[37])\d\d(?:\d{8}| \d{4} \d{4})'
    boundary: digit
    check: card
    cues: [card]
    alone: '(?:2[2-7]|[3-6]\d)\d\d(?:[ \n.-]{0,3}\d){10,15}'
    against: [other_number]
    score: 0.9
    severity: high
    audience: person
    examples:
      - 'Pay with [[{luhn:4716 #### #### ####}]] 09/28'
      - 'Amex: [[{luhn:37## ###### #####}]]'
      - "Typed in four boxes:\n[[{luhn:4716\n####\n####\n####}]]\nThanks"
      - 卡号[[{luhn:6222###############}]]
    near_misses:
      - 'Tracking number: {luhn:4716############}'
      - 'x = 0.{luhn:4716############}'
      - "Code points:\n4701\n{luhn:4716\n####\n####\n####}\n5230"
      - Use the test card 4242 4242 4242 4242

  - id: iban
    type: IBAN_CODE
    description: International bank account number, with its country's layout and check digits
    trigger: digits
    pattern: '(?i)[a-z]{2} ?\d\d(?:[ \n.\x{200b}-]?[a-z0-9]){11,32}'
    cues: [iban]
    alone: '[A-Z]{2}\d\d[ .-]?[A-Z0-9]{4}(?:[ \n.-]?[A-Za-z0-9]){7,28}|\b[a-z]{2}\d\d(?: ?[a-z]{4})?(?: ?\d){8}(?:[ \n.-]?[A-Za-z0-9]){0,24}'
    boundary: none
    check: iban
    severity: high
    examples:
      - IBAN [[DE44 5001 0517 5407 3249 31]] BIC follows
      - 'to [[nl20ingb0001234567]], thanks'
      - '[[MT84 MALT 0110 0001 2345 MTLC AST0 01S]]'
    near_misses:
      - IBAN DE45 5001 0517 5407 3249 31

  - id: wallet-base58
    description: Bitcoin, Litecoin, Dogecoin, Dash, Tron, Zcash, Tezos or XRP address (Base58Check)
    trigger: '[^A-Za-z0-9+][13LMDXTtr]{{base58}}{25,35}[^A-Za-z0-9+]|\\[nt][13]{{base58}}{25}'
    long_word: true
    reach: 40
    pattern: '[13LMDXTtr]{{base58}}{25,35}'
    check: base58_address
    examples: ['bitcoin:[[{base58:00:20}]]?amount=1', 'USDT [[{base58:41:20}]]']
    near_misses: ['1{hex:31}']

  - id: wallet-bech32
    description: Bitcoin, Litecoin, Cardano, Cosmos or BNB address (Bech32 and Bech32m)
    pattern: '(?i)(?:bc|ltc|addr|stake|cosmos|bnb)1[02-9ac-hj-np-z]{38,110}'
    check: bech32
    examples: ['Send to [[{bech32:bc:33}]].']
    near_misses: [bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t5]

  - id: wallet-ethereum
    description: Ethereum address, with its EIP-55 checksum or near a word for wallets
    pattern: '0x[0-9a-fA-F]{40}'
    check: ethereum
    examples: ['[[0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed]]', 'ETH wallet: [[0x{hex:40}]]']
    near_misses: ['digest 0x{hex:40}', '0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAeD']

  - id: wallet-monero
    description: Monero address, with its checksum
    trigger: '[^A-Za-z0-9+/][48][0-9A-C]{{base58}}{40}'
    long_word: true
    reach: 110
    pattern: '[48][0-9A-C]{{base58}}{93}(?:{{base58}}{11})?'
    check: monero
    examples: ['XMR [[44AFFq5kSiGBoZ4NMDwYtN18obc8AemS33DBLWs3H7otXft3XjrpDtQGv7SqSsaBYBb98uNbr2VBBEt7f2wfn3RVGQBEP3A]]']
    near_misses: [44AFFq5kSiGBoZ4NMDwYtN18obc8AemS33DBLWs3H7otXft3XjrpDtQGv7SqSsaBYBb98uNbr2VBBEt7f2wfn3RVGQBEP3B]
words:
  iban: [iban, konto*, account, compte, cuenta, conta, conto, rekening*, rachun*, hesap, bank*]
  wallet: [
    eth, ether, ethereum, wallet*, erc20, "erc 20", bep20, usdt, usdc, metamask, donat*, tip, tips, address, airdrop,
    portefeuille, billetera, carteira, cüzdan*, кошел*, 钱包, ウォレット, 지갑,
  ]
