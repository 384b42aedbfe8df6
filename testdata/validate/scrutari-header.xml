<header> <!-- want: missing-element header -->
<date>18/03/2024</date> <!-- want: bad-date date -->
</header>
