version: 1
terms:
  letter: 'a-z\d\x{c0}-\x{24f}\x{400}-\x{4ff}\x{200b}'
  escaped_at: '%(?:25)?40|&(?:amp;)?(?:#0*64|#x0*40|commat);|\\+(?:u0040|x40|@)'
  escaped_dot: '%2e|&(?:amp;)?(?:#0*46|#x0*2e|period);|\\+(?:u002e|x2e)'
  spelled_dot: ' ?[\[({<] ?(?:dot|\.|punkt|point|punto|ponto|punt|kropka|точка) ?[\])}>] ?|[ _-]dot[ _-]| (?:punto|punkt) '
  mailbox: '(?:[{{letter}}_.%+-]|\\_|[a-z]''[a-z]|=\r?\n|{{escaped_dot}}|{{spelled_dot}})+'
  label: '[{{letter}}-]+(?:=\r?\n[{{letter}}-]+)?'
  domain: '{{label}}(?:(?:\.| \. |{{escaped_dot}}|{{spelled_dot}}){{label}})+'
  provider: '(?:gmail|hotmail|yahoo|outlook|icloud|aol|gmx|yandex|mail|qq|163|126|naver)'
  tags: '(?:</?(?:span|b|i|em|strong|wbr|!--)[^<>@]*>)*'
  after_area: '(?: ?[/-] ?|[ .])\d\d(?:[ .-]?\d){2}'
  nine_digits_from_0: '0\d(?:{{after_area}}(?:[ .-]?\d){3}|\d{{after_area}}(?:[ .-]?\d){2}|\d\d{{after_area}}[ .-]?\d|\d{3}{{after_area}})'
rules:
  - id: email
    type: EMAIL_ADDRESS
    description: E-mail address, also with its at-sign or dots escaped for HTML, URLs or JSON
    trigger: >-
      (?i)(?:@|%40|%2540|#0?64;|#x40;|&commat;|\\u0040|\\x40|＠|﹫)
      ?(?:<[^@\x00]{1,40}>)?[\w\x80-\xff-]+(?:=\r?\n|\.[\w\x80-\xff]|%2e|&[#pa]|\\[ux]|．| ?[ \[({](?:dot|\.))
    reach: 130
    pattern: '(?i)(?:{{mailbox}}|\\?\{[\w.-]+(?:[,|] ?[\w.-]+)*\\?\}){{tags}} ?(?:@|{{escaped_at}}) ?{{tags}}{{domain}}'
    boundary: none
    check: email
    score: 0.95
    examples:
      - Write to [[ilse.varnholt@moorpost.net]].
      - 请写信到[[wen.qiu77@lanmail.cn]]谢谢
      - <a href="mailto:[[o'dowd+list@tarn-works.co.uk]]?subject=Hi">
      - /leave?user=[[ilse.v%40moorpost.net]]&list=7
      - '[[ilse&#64;moorpost&#46;net]]'
      - '"\u003c[[ilse\u0040moorpost.net]]\u003e"'
      - '[[ｉｌｓｅ＠ｍｏｏｒｐｏｓｔ．ｎｅｔ]]'
      - '[[иван.орлов@почта.рф]]'
      - Ask [[ilse@moorpost.plumbing]].Then wait.
      - 'Mail: [[ilse@moorpost.com]]Phone: none'
    near_misses:
      - <img src="icon@2x.png">
      - git clone git@codeberg.org:tarn/moor.git
      - npm install moor@2.0.0-beta.rc
      - ssh deploy@build.moorpost.net
      - Follow @ilse@social.moorpost.net
      - systemctl start getty@tty1.service
      - Write to email@example.com

  - id: email-spelled
    type: EMAIL_ADDRESS
    description: E-mail address with its at-sign spelled out or in brackets
    trigger: >-
      (?i)[\[({<] ?(?:at|@|ät|arroba|собака) ?[\])}>]|[_-]at[_-][\w-]+(?:\.[a-z]|[_-]dot)|
      (?:at|arroba) (?:[\w.-]+ ?[ \[({](?:dot|punto|punkt)\b|(?:[gh][a-z]*mail|yahoo|outlook|icloud|proton[a-z]*|gmx)\.|[\w.-]+\.edu\b)|(?:mail(?: is| me:|:)?|contact:|from:|author:|mailto:|cc:|\nto:) ?\S+ at [\w-]+\.[a-z]|(?-i: AT
      [a-z][\w-]*\.[a-z])|\w\(a\)[\w-]+\.[a-z]|[a-z]\.[a-z\d]+ at [a-z\d-]+\.[a-z]|
      at [a-z\d-]+(?:\.[a-z\d-]+)+(?:[>)\]]|&gt;| \((?-i:[A-Z])|  (?-i:[MTWFS]))
    reach: 130
    pattern: '(?i){{mailbox}}(?: {0,2}[\[({<] ?(?:at|@|ät|arroba|собака) ?[\])}>] {0,2}| at | ?_at_ ?| ?-at- ?| arroba |\(a\)){{domain}}'
    boundary: none
    check: email
    score: 0.85
    examples:
      - 'Mail [[ilse.varnholt [at] moorpost [dot] net]] today'
      - '[[ilse(at)moorpost.de]]'
      - Send it to [[ivarnholt AT moorpost DOT net]] and wait.
      - I am [[ilse dot varnholt at gmail dot com]]
      - '[[ivarnholt at cs.moorland.edu]]'
      - '[[ilse_at_moorpost_dot_net]]'
    near_misses:
      - It is available at moorpost dot net
      - Sign in at outlook.com today
      - She teaches at moorland.edu
      - see look-at-this.html

  - id: email-broken
    type: EMAIL_ADDRESS
    description: E-mail address with a space or a comma in its domain, or at a large provider with a part left out
    # Triggers that start at the at-sign, or take any ending of two letters, slow the search for all triggers by a tenth.
    trigger: '\. (?:com|org|net|edu|gov)\W| \.(?:com|org|net|edu|gov)\W|(?i:(?:gmail|hotmail|yahoo|outlook|icloud|yandex|@mail|@gmx)(?:\. |[ ,])(?:co|com|ru|de|fr|it|es)\W)|@(?:gmail|hotmail)[^.]|(?:#|★|☆)(?:qq|163|126|gmail|yahoo)\.co'
    reach: 100
    pattern: >-
      (?i){{mailbox}}(?:(?: ?@ ?| at |[#★☆]){{provider}}(?: ?\. ?|[, ])(?:com?(?: ?\. ?(?:uk|jp|br|in|au|cn)\b)?|ru|de|fr|it|es|net)\b|@{{label}}(?:\.{{label}}){0,3}(?:\.
      | \.)(?-i:[a-z]{2,3})\b|@(?:gmail|hotmail))
    boundary: none
    check: broken_email
    score: 0.8
    examples: ['Mail [[ilse.v@gmail. com]] today', '[[ilse@moorpost .org]]', '[[ilse77#163.com]]']
    near_misses: ['Thanks ilse@home. It was fun', 'y = a@b. to be sure']

  - id: email-encoded
    type: EMAIL_ADDRESS
    description: E-mail address written as HTML character references, or hidden by Cloudflare's scrambling
    trigger: '(?i)&#(?:0?64|x40);&#|(?:cfemail="|email-protection#)[0-9a-f]{4}'
    reach: 500
    pattern: '(?i)(?:cfemail="|email-protection#)([0-9a-f]{14,})|((?:&#x?[0-9a-f]{2,3};|[\w.+-])+&#(?:0?64|x40);(?:&#x?[0-9a-f]{2,3};|[\w.-])+)'
    boundary: none
    check: encoded_email
    examples:
      - '<b>[[&#105;&#108;&#115;&#101;&#64;&#109;&#111;&#111;&#114;&#46;&#110;&#101;&#116;]]</b>'
      - '<a data-cfemail="[[10797c6375507d7f7f623e7e7564]]">'
    near_misses:
      - '&#49;&#50;&#64;&#52;&#46;&#53;'

  - id: phone
    type: PHONE_NUMBER
    description: Phone number in international or national form, in any script's digits
    trigger: digits
    pattern: '(?:[(+][(+ \x{200b}]{0,2})?\d(?:(?:[ \t\n./()\x{200b}-]\x{200b}*){0,3}\d){6,}'
    cues: [phone, call]
    # The check weighs the evidence. This only says which numbers without a cue word it should see.
    alone: >-
      \+[ (]{0,2}[1-9]|\b00[1-9]\d{0,2}[ ()-]|\(\d{2,5}\)[ \n-]{0,2}\d{2,5}[ .-]{0,3}\d\d|\d{3}(?: - |[ /.-])\d{3}(?: - |[ .-])\d{4}|[48]00-\d{3,4}-\d{3}|(?:^|[^\d.])(?:{{nine_digits_from_0}}|(?:0\d{9,11}|1[3-9]\d[ -]?\d{4}[ -]?\d{4}|89\d{9})(?:\D|$))|8[ -]?\d{3}[ -]?\d{3}[ -]\d\d[ -]\d\d|
      at \d{3}-\d{4}|\w@\w|\d{2}\W{1,3}(?i:tel|ph|fax|cell|mob|whats)
    boundary: none
    check: phone
    examples:
      - Ring [[+44 7911 284 615]] after six.
      - Ilse Varnholt, [[(503) 284-6159]]
      - 'Handy: [[0171 / 28 46 159]]'
      - 'Тел.: [[8 (903) 284-61-59]], [[8 (495) 284-61-60]]'
      - 手机[[13728461590]]王先生
      - 'جوال: [[٠٥٠٢٨٤٦١٥٩]]'
      - 'Building 8 [[+44 7911 284 615]]'
      - 'Portland, OR 97204 [[503-284-6159]] 24 hours a day'
    near_misses:
      - Invoice 5032846159 is overdue.
      - Part no. 503-284-6159
      - Call between 10.30 - 12.00
      - Revenue rose by +49 301 284 615 EUR
      - 'ratio: 0.5032846159'

  - id: ipv4
    type: IP_ADDRESS
    description: Public IPv4 address, also defanged
    trigger: '\d(?:\.|\[\.\])\d{1,3}(?:\.|\[\.\])\d{1,3}(?:\.|\[\.\])\d'
    reach: 16
    pattern: '\d{1,3}(?:(?:\.|\[\.\])\d{1,3}){3}(?:(?:\.\d{1,3}){5,})?'
    boundary: digit
    check: ipv4
    score: 0.8
    severity: low
    examples:
      - Failed login from [[93.184.71.206]].
      - 'beacon to [[93.184.71[.]206]]'
      - 'IP: [[5.9.14.21]]'
    near_misses:
      - Upgrade to version 7.12.4.118 first.
      - The router is 192.168.1.20.
      - OID 1.3.6.1.4.1.311.21.20
      - moorlib==4.110.0.86

  - id: ipv6
    type: IP_ADDRESS
    description: Public IPv6 address
    trigger: '(?i)2[0-9a-c][0-9a-f]{2}:[0-9a-f]{1,4}:[0-9a-f]{0,4}:|::ffff:'
    reach: 48
    pattern: '(?i)::ffff:\d{1,3}(?:\.\d{1,3}){3}|2[0-9a-f]{3}(?::[0-9a-f]{0,4}){2,7}'
    check: ipv6
    severity: low
    examples:
      - Connected from [[2a02:8108:41c0:2e:9d1:77aa:3c2:19]].
      - 'GET http://[[[2603:8001:4a::1f]]]:8080/'
    near_misses:
      - The documentation uses 2001:db8:4::7.
      - Taken 2019:04:12 10:31:05
