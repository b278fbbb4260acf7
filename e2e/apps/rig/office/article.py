from wagtail.fields import RichTextField


class Article(Page):
    body = RichTextField(blank=True)
    content_panels = Page.content_panels + ["body"]
    template = "home/home_page.html"
